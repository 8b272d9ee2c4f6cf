#pragma once

#include <cstddef>
#include <cstdint>

#include "scheduler/model/resource.h"

namespace bobbin {

/// How resources are compared and rounded. The widths of the floating-point steps are Hadoop's, because decisions
/// depend on them.
///
/// The memory calculator counts memory alone, and whatever it computes has one vcore (none if it has no memory).
/// The dominant calculator compares shares of a `total`, largest share first, ignoring types that the total lacks.
class Calculator {
 public:
  enum class Kind : uint8_t { kMemoryOnly, kDominant };

  Calculator() = default;
  Calculator(Kind kind, std::size_t types) : kind_(kind), counted_(kind == Kind::kDominant ? types : 1) {}

  bool dominant() const { return kind_ == Kind::kDominant; }
  /// Types at positions below this count in decisions.
  std::size_t counted_types() const { return counted_; }

  /// Negative, zero or positive as `left` is smaller than, level with or larger than `right`.
  int compare(const Resource& total, const Resource& left, const Resource& right) const {
    if (dominant()) return compare_shares(total, left, right);
    return static_cast<int>(left.memory_mb() > right.memory_mb()) -
           static_cast<int>(left.memory_mb() < right.memory_mb());
  }
  /// Like `compare`, but by the largest share alone.
  int compare_largest_share(const Resource& total, const Resource& left, const Resource& right) const;

  /// Ties go to `left`.
  Resource min(const Resource& total, const Resource& left, const Resource& right) const {
    return compare(total, left, right) <= 0 ? left : right;
  }
  Resource max(const Resource& total, const Resource& left, const Resource& right) const {
    return compare(total, left, right) >= 0 ? left : right;
  }

  bool fits(const Resource& size, const Resource& room) const {
    for (std::size_t type = 0; type < counted_; ++type) {
      if (size[type] > room[type]) return false;
    }
    return true;
  }
  bool any_positive(const Resource& resource) const { return !fits(resource, Resource()); }
  bool all_positive(const Resource& resource) const;
  bool any_zero(const Resource& resource) const;
  bool all_zero(const Resource& resource) const;

  /// The largest of the per-type ratios. Nothing out of nothing is 0; something out of nothing is infinite.
  float ratio(const Resource& part, const Resource& whole) const;
  /// The ratio of the two largest shares of `total`. With the dominant calculator it may be infinite or NaN.
  float divide(const Resource& total, const Resource& part, const Resource& whole) const;
  /// How many containers of `size` fit in `room`; negative if `room` is overdrawn.
  int64_t count_fitting(const Resource& room, const Resource& size) const;

  /// Rounds a request up to a multiple of `minimum`, and holds it to `maximum`.
  Resource normalize(const Resource& size, const Resource& minimum, const Resource& maximum) const;
  Resource round_up(const Resource& size, const Resource& step) const;
  Resource round_down(const Resource& size, const Resource& step) const;
  Resource scale_up(const Resource& size, double factor, const Resource& step) const;
  Resource scale_down(const Resource& size, double factor, const Resource& step) const;
  /// Rounds each quotient up. Dividing by zero gives zero.
  Resource divide_up(const Resource& size, int64_t divisor) const;
  Resource divide_up(const Resource& size, float divisor) const;

  bool operator==(const Calculator&) const = default;

 private:
  int compare_shares(const Resource& total, const Resource& left, const Resource& right) const;
  double largest_share(const Resource& total, const Resource& resource) const;
  template <typename AmountOf>
  Resource build(AmountOf amount_of) const;

  Kind kind_ = Kind::kMemoryOnly;
  std::size_t counted_ = 1;
};

}  // namespace bobbin

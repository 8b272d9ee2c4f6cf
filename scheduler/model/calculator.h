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
    if (counted_ == 2 && total.memory_mb() > 0 && total.vcores() > 0) return compare_two_shares(total, left, right);
    if (dominant()) return compare_shares(total, left, right);
    return static_cast<int>(left.memory_mb() > right.memory_mb()) -
           static_cast<int>(left.memory_mb() < right.memory_mb());
  }
  /// Never negative.
  double largest_share(const Resource& total, const Resource& resource) const {
    double largest = 0;
    for (std::size_t type = 0; type < counted_; ++type) {
      if (total[type] == 0) continue;
      largest = std::max(largest, static_cast<double>(resource[type]) / static_cast<double>(total[type]));
    }
    return largest;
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
    if (size.memory_mb() > room.memory_mb()) return false;
    for (std::size_t type = 1; type < counted_; ++type) {
      if (size[type] > room[type]) return false;
    }
    return true;
  }
  bool any_positive(const Resource& resource) const { return !fits(resource, Resource()); }
  bool all_positive(const Resource& resource) const;
  bool any_zero(const Resource& resource) const;
  bool all_zero(const Resource& resource) const { return dominant() ? resource.is_zero() : resource.memory_mb() == 0; }

  /// The largest of the per-type ratios. Nothing out of nothing is 0; something out of nothing is infinite.
  float ratio(const Resource& part, const Resource& whole) const;
  /// The ratio of the two largest shares of `total`. With the dominant calculator it may be infinite or NaN.
  float divide(const Resource& total, const Resource& part, const Resource& whole) const;
  /// How many containers of `size` fit in `room`; negative if `room` is overdrawn.
  int64_t count_fitting(const Resource& room, const Resource& size) const;

  /// Rounds a request up to a multiple of `minimum`, and holds it to `maximum`.
  Resource normalize(const Resource& size, const Resource& minimum, const Resource& maximum) const;
  Resource round_up(const Resource& size, const Resource& step) const;
  Resource round_down(const Resource& size, const Resource& step) const {
    return build([&](std::size_t type) { return multiple_below(size[type], step[type]); });
  }
  Resource scale_up(const Resource& size, double factor, const Resource& step) const;
  Resource scale_down(const Resource& size, double factor, const Resource& step) const;
  /// Rounds each quotient up. Dividing by zero gives zero.
  Resource divide_up(const Resource& size, int64_t divisor) const;
  Resource divide_up(const Resource& size, float divisor) const;

  bool operator==(const Calculator&) const = default;

 private:
  static int sign_of(double difference) { return static_cast<int>(difference > 0) - static_cast<int>(difference < 0); }
  /// Steps are nearly always powers of two, which need no division.
  static int64_t multiple_below(int64_t amount, int64_t step) {
    if (step > 0 && amount >= 0 && (step & (step - 1)) == 0) return amount & -step;
    return step == 0 ? amount : amount / step * step;
  }

  /// `compare_shares` for memory and vcores alone.
  static int compare_two_shares(const Resource& total, const Resource& left, const Resource& right) {
    // Below this bound, different amounts have different shares, and then less of both needs no division to tell.
    constexpr uint64_t kExact = uint64_t{1} << 50;
    const int64_t memory = left.memory_mb() - right.memory_mb();
    const int64_t vcores = left.vcores() - right.vcores();
    if (static_cast<uint64_t>(left.memory_mb() | left.vcores() | right.memory_mb() | right.vcores()) < kExact) {
      if (memory <= 0 && vcores <= 0) return (memory | vcores) == 0 ? 0 : -1;
      if (memory >= 0 && vcores >= 0) return 1;
    }
    return compare_pairs(total, left, right);
  }
  static int compare_pairs(const Resource& total, const Resource& left, const Resource& right);
  int compare_shares(const Resource& total, const Resource& left, const Resource& right) const;

  template <typename AmountOf>
  Resource build(AmountOf amount_of) const {
    const int64_t memory = amount_of(kMemory);
    if (!dominant()) return {memory, memory > 0 ? 1 : 0};
    if (counted_ == 2) return {memory, amount_of(kVcores)};
    Resource result(memory, 0);
    for (std::size_t type = 1; type < counted_; ++type) result[type] = amount_of(type);
    return result;
  }

  Kind kind_ = Kind::kMemoryOnly;
  std::size_t counted_ = 1;
};

}  // namespace bobbin

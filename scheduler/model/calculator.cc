#include "scheduler/model/calculator.h"

#include <cmath>
#include <functional>
#include <limits>
#include <span>

namespace bobbin {
namespace {

int64_t quotient_up(int64_t amount, int64_t divisor) { return divisor == 0 ? 0 : (amount + divisor - 1) / divisor; }
int64_t multiple_above(int64_t amount, int64_t step) {
  // Steps are nearly always powers of two, which need no division.
  if (step > 0 && amount >= 0 && (step & (step - 1)) == 0) return (amount + step - 1) & -step;
  return step == 0 ? amount : quotient_up(amount, step) * step;
}

/// With no total to take shares of, one side is larger only if it is smaller in no type.
int compare_without_total(const Resource& left, const Resource& right) {
  return static_cast<int>(right.fits_in(left)) - static_cast<int>(left.fits_in(right));
}

/// Shares of a total, largest first.
class RankedShares {
 public:
  void add(int64_t amount, int64_t total) {
    const double share = static_cast<double>(amount) / static_cast<double>(total);
    std::size_t place = count_++;
    for (; place > 0 && shares_[place - 1] < share; --place) shares_[place] = shares_[place - 1];
    shares_[place] = share;
  }
  std::size_t size() const { return count_; }
  double operator[](std::size_t rank) const { return shares_[rank]; }

 private:
  std::array<double, kMaxResourceTypes> shares_;
  std::size_t count_ = 0;
};

}  // namespace

int Calculator::compare_pairs(const Resource& total, const Resource& left, const Resource& right) {
  const auto ranked = [&](const Resource& size) {
    const double memory = static_cast<double>(size.memory_mb()) / static_cast<double>(total.memory_mb());
    const double vcores = static_cast<double>(size.vcores()) / static_cast<double>(total.vcores());
    return std::pair(std::max(memory, vcores), std::min(memory, vcores));
  };
  const auto [left_first, left_second] = ranked(left);
  const auto [right_first, right_second] = ranked(right);
  return sign_of(left_first != right_first ? left_first - right_first : left_second - right_second);
}

int Calculator::compare_shares(const Resource& total, const Resource& left, const Resource& right) const {
  RankedShares left_shares;
  RankedShares right_shares;
  for (std::size_t type = 0; type < counted_; ++type) {
    if (total[type] == 0) continue;
    left_shares.add(left[type], total[type]);
    right_shares.add(right[type], total[type]);
  }
  if (left_shares.size() == 0) return compare_without_total(left, right);
  for (std::size_t rank = 0; rank < left_shares.size(); ++rank) {
    if (const int order = sign_of(left_shares[rank] - right_shares[rank])) return order;
  }
  return 0;
}

int Calculator::compare_largest_share(const Resource& total, const Resource& left, const Resource& right) const {
  if (!dominant() || total.is_zero()) return compare(total, left, right);
  return sign_of(largest_share(total, left) - largest_share(total, right));
}

bool Calculator::all_positive(const Resource& resource) const {
  return std::ranges::all_of(std::span(resource.amounts).first(counted_), [](int64_t amount) { return amount > 0; });
}

bool Calculator::any_zero(const Resource& resource) const {
  return std::ranges::any_of(std::span(resource.amounts).first(counted_), std::logical_not<>());
}

float Calculator::ratio(const Resource& part, const Resource& whole) const {
  const auto ratio_of = [&](std::size_t type) {
    return part[type] == 0 ? 0.0F : static_cast<float>(part[type]) / static_cast<float>(whole[type]);
  };
  if (!dominant()) return ratio_of(kMemory);
  float largest = 0;
  for (std::size_t type = 0; type < counted_; ++type) largest = std::max(largest, ratio_of(type));
  return largest;
}

float Calculator::divide(const Resource& total, const Resource& part, const Resource& whole) const {
  if (!dominant()) return ratio(part, whole);
  return static_cast<float>(largest_share(total, part) / largest_share(total, whole));
}

int64_t Calculator::count_fitting(const Resource& room, const Resource& size) const {
  int64_t count = std::numeric_limits<int32_t>::max();
  for (std::size_t type = 0; type < counted_; ++type) {
    if (size[type] != 0) count = std::min(count, room[type] / size[type]);
  }
  return count;
}

Resource Calculator::normalize(const Resource& size, const Resource& minimum, const Resource& maximum) const {
  return build([&](std::size_t type) {
    return std::min(multiple_above(std::max(size[type], minimum[type]), minimum[type]), maximum[type]);
  });
}

Resource Calculator::round_up(const Resource& size, const Resource& step) const {
  return build([&](std::size_t type) { return multiple_above(size[type], step[type]); });
}

Resource Calculator::scale_up(const Resource& size, double factor, const Resource& step) const {
  return build([&](std::size_t type) {
    const double exact = static_cast<double>(size[type]) * factor;
    // Hadoop's calculators differ here: one rounds to the nearest, the other up from a 32-bit float.
    const double whole = dominant() ? std::ceil(static_cast<float>(exact)) : exact + 0.5;
    return multiple_above(to_amount(whole), step[type]);
  });
}

Resource Calculator::scale_down(const Resource& size, double factor, const Resource& step) const {
  return build([&](std::size_t type) {
    return multiple_below(to_amount(static_cast<double>(size[type]) * factor), step[type]);
  });
}

Resource Calculator::divide_up(const Resource& size, int64_t divisor) const {
  return build([&](std::size_t type) { return quotient_up(size[type], divisor); });
}

Resource Calculator::divide_up(const Resource& size, float divisor) const {
  return build([&](std::size_t type) {
    return divisor == 0 ? 0 : to_amount(std::ceil(static_cast<float>(size[type]) / divisor));
  });
}

}  // namespace bobbin

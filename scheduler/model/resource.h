#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>

namespace bobbin {

/// Memory, vcores and up to six custom types.
inline constexpr std::size_t kMaxResourceTypes = 8;
inline constexpr std::size_t kMemory = 0;
inline constexpr std::size_t kVcores = 1;

/// An amount of each resource type, in that type's configured unit. `ResourceTypes` names the positions; unused
/// positions stay zero. The ordering is by position and only serves to break ties: `Calculator` compares sizes.
struct Resource {
  std::array<int64_t, kMaxResourceTypes> amounts{};

  constexpr Resource() = default;
  constexpr Resource(int64_t memory_mb, int64_t vcores) : amounts{memory_mb, vcores} {}

  constexpr int64_t memory_mb() const { return amounts[kMemory]; }
  constexpr int64_t vcores() const { return amounts[kVcores]; }
  constexpr int64_t& operator[](std::size_t type) { return amounts[type]; }
  constexpr int64_t operator[](std::size_t type) const { return amounts[type]; }

  constexpr bool is_zero() const { return *this == Resource(); }

  /// Whether every type fits, whichever of them the calculator counts.
  constexpr bool fits_in(const Resource& room) const {
    for (std::size_t type = 0; type < kMaxResourceTypes; ++type) {
      if (amounts[type] > room[type]) return false;
    }
    return true;
  }

  constexpr Resource& operator+=(const Resource& other) {
    for (std::size_t type = 0; type < kMaxResourceTypes; ++type) amounts[type] += other[type];
    return *this;
  }
  constexpr Resource& operator-=(const Resource& other) {
    for (std::size_t type = 0; type < kMaxResourceTypes; ++type) amounts[type] -= other[type];
    return *this;
  }

  friend constexpr Resource operator+(Resource left, const Resource& right) { return left += right; }
  friend constexpr Resource operator-(Resource left, const Resource& right) { return left -= right; }
  friend constexpr Resource operator-(const Resource& size) { return Resource() - size; }
  friend constexpr Resource operator*(Resource size, int64_t count) {
    for (int64_t& amount : size.amounts) amount *= count;
    return size;
  }
  friend constexpr auto operator<=>(const Resource&, const Resource&) = default;
};

constexpr Resource min_each(Resource left, const Resource& right) {
  for (std::size_t type = 0; type < kMaxResourceTypes; ++type) left[type] = std::min(left[type], right[type]);
  return left;
}

constexpr Resource max_each(Resource left, const Resource& right) {
  for (std::size_t type = 0; type < kMaxResourceTypes; ++type) left[type] = std::max(left[type], right[type]);
  return left;
}

/// The largest amount that limits are computed with: far above any cluster, and safe to add and to round.
inline constexpr int64_t kMaxAmount = int64_t{1} << 60;

/// Drops the fraction. NaN gives 0 and huge values saturate, where a plain cast would be undefined.
constexpr int64_t to_amount(double value) {
  constexpr auto kBound = static_cast<double>(kMaxAmount);
  if (value >= -kBound) return static_cast<int64_t>(std::min(value, kBound));
  return value < 0 ? -kMaxAmount : 0;
}

/// Each amount times `factor`, with the fraction dropped.
constexpr Resource scale_down(Resource size, double factor) {
  for (int64_t& amount : size.amounts) amount = to_amount(static_cast<double>(amount) * factor);
  return size;
}

}  // namespace bobbin

#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>

namespace bobbin::service {

/// How long calls of one kind took, counted in buckets.
struct LatencyHistogram {
  /// Each bucket's upper bound, in microseconds. One more bucket takes the rest.
  static constexpr std::array<int64_t, 10> kBounds{5, 10, 25, 100, 250, 1'000, 5'000, 25'000, 100'000, 1'000'000};

  std::array<int64_t, kBounds.size() + 1> buckets{};
  int64_t calls = 0;
  std::chrono::nanoseconds total{0};

  void record(std::chrono::nanoseconds took) {
    const auto micros = std::chrono::ceil<std::chrono::microseconds>(took).count();
    ++buckets[std::ranges::lower_bound(kBounds, micros) - kBounds.begin()];
    ++calls;
    total += took;
  }
};

/// The time that the event loop spends on the two calls that schedule. Front ends measure it, because the service's
/// clock is too coarse and may be virtual.
struct Latencies {
  LatencyHistogram heartbeat;
  LatencyHistogram allocate;
};

}  // namespace bobbin::service

#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "rm/core/counters.h"
#include "scheduler/model/prefetch.h"
#include "scheduler/model/time.h"

namespace bobbin::core {

/// Adds up what an application holds over time, so that a report need not visit its containers.
class UsageMeter {
 public:
  /// Carries on from what an earlier server read at the time `read_at`.
  void restore(const UsageTotals& totals, Time read_at) {
    totals_ = totals;
    restored_ = read_at;
    for (std::size_t type = 0; type < kMaxResourceTypes; ++type) {
      held_ms_[type] = static_cast<double>(totals.resource_seconds[type]) * 1000;
    }
  }
  /// A container that has outlived that server.
  void note_survivor(const Resource& size, Time created, Time now) {
    change(size, now);
    if (created > restored_) ++totals_.allocated_containers;
    const Duration unmetered = std::max(now - std::max(created, restored_), Duration::zero());
    for (std::size_t type = 0; type < kMaxResourceTypes; ++type) {
      held_ms_[type] += static_cast<double>(size[type]) * static_cast<double>(unmetered.count());
    }
  }

  void prefetch() const {
    bobbin::prefetch(since_, held_ms_);
    prefetch_line(&totals_.allocated_containers);
  }
  void note_grant(const Resource& size, Time now) {
    ++totals_.allocated_containers;
    change(size, now);
  }
  void change(const Resource& difference, Time now) {
    if (now != since_) {
      for (std::size_t type = 0; type < kMaxResourceTypes; ++type) held_ms_[type] = held_ms(type, now);
      since_ = now;
    }
    held_ += difference;
  }
  void note_preemption(const Resource& size, Duration age, bool master) {
    totals_.preempted += size;
    totals_.preempted_resource_seconds += scale_down(size, static_cast<double>(age.count()) / 1000);
    ++(master ? totals_.preempted_masters : totals_.preempted_workers);
  }

  UsageTotals read(Time now) const {
    UsageTotals totals = totals_;
    for (std::size_t type = 0; type < kMaxResourceTypes; ++type) {
      totals.resource_seconds[type] = to_amount(held_ms(type, now) / 1000);
    }
    return totals;
  }

 private:
  double held_ms(std::size_t type, Time now) const {
    return held_ms_[type] + (static_cast<double>(held_[type]) * static_cast<double>((now - since_).count()));
  }

  Time since_;
  Time restored_;
  Resource held_;
  std::array<double, kMaxResourceTypes> held_ms_{};
  UsageTotals totals_;
};

}  // namespace bobbin::core

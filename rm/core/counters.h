#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "rm/core/states.h"
#include "scheduler/model/resource.h"

namespace bobbin::core {

/// Applications of a queue and the queues below it.
struct AppCounters {
  /// Ever accepted.
  int64_t submitted = 0;
  /// Now: without a container so far, and with one.
  int64_t pending = 0;
  int64_t running = 0;
  /// Ever ended in each way.
  int64_t completed = 0;
  int64_t failed = 0;
  int64_t killed = 0;

  bool operator==(const AppCounters&) const = default;
};

/// How many known nodes are in each state.
class NodeCounters {
 public:
  int32_t operator[](NodeState state) const { return counts_[static_cast<std::size_t>(state)]; }
  int32_t& operator[](NodeState state) { return counts_[static_cast<std::size_t>(state)]; }
  /// Those that may heartbeat.
  int32_t registered() const {
    return (*this)[NodeState::kRunning] + (*this)[NodeState::kUnhealthy] + (*this)[NodeState::kDecommissioning];
  }

 private:
  std::array<int32_t, static_cast<std::size_t>(NodeState::kShutdown) + 1> counts_{};
};

/// What an application has held and lost so far.
struct UsageTotals {
  /// Each amount times the seconds for which it was held.
  Resource resource_seconds;
  Resource preempted_resource_seconds;
  Resource preempted;
  int32_t preempted_masters = 0;
  int32_t preempted_workers = 0;
  int64_t allocated_containers = 0;
};

}  // namespace bobbin::core

#pragma once

#include <array>
#include <optional>

#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// The periodic tasks: preemption, the management of legacy created queues, and the expiry of flexible ones.
class Monitors {
 public:
  explicit Monitors(Time started) { last_runs_.fill(started); }

  /// Empty while none is on.
  std::optional<Time> next_deadline(const SchedulerSpec& spec) const;
  void run_due(State& state, Time now);

 private:
  std::array<Time, 3> last_runs_;
};

}  // namespace bobbin::scheduler

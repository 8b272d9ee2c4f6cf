#include "scheduler/cluster/monitors.h"

#include <algorithm>

#include "scheduler/cluster/queue_changes.h"
#include "scheduler/preemption/preemption.h"
#include "scheduler/quotas/review.h"

namespace bobbin::scheduler {
namespace {

struct Monitor {
  MonitorSpec spec;
  void (*run)(State& state, Time now);
};

std::array<Monitor, 3> monitors_of(const SchedulerSpec& spec) {
  return {{
      {{spec.preemption.enabled, spec.preemption.interval}, run_preemption},
      {spec.queue_management, [](State& state, Time) { rebalance_managed_queues(state); }},
      {spec.queue_expiry, [](State& state, Time) { expire_idle_queues(state); }},
  }};
}

}  // namespace

std::optional<Time> Monitors::next_deadline(const SchedulerSpec& spec) const {
  std::optional<Time> next;
  const auto monitors = monitors_of(spec);
  for (std::size_t index = 0; index < monitors.size(); ++index) {
    if (!monitors[index].spec.enabled) continue;
    next = std::min(next.value_or(Time::max()), last_runs_[index] + monitors[index].spec.interval);
  }
  return next;
}

void Monitors::run_due(State& state, Time now) {
  const auto monitors = monitors_of(state.spec());
  for (std::size_t index = 0; index < monitors.size(); ++index) {
    const MonitorSpec& spec = monitors[index].spec;
    if (!spec.enabled || now < last_runs_[index] + spec.interval) continue;
    last_runs_[index] = now;
    review_quotas(state);
    monitors[index].run(state, now);
  }
}

}  // namespace bobbin::scheduler

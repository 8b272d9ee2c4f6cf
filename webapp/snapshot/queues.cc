#include "webapp/snapshot/queues.h"

#include "scheduler/report/waits.h"
#include "scheduler/scheduler.h"
#include "webapp/format/numbers.h"

namespace bobbin::webapp {

QueuesSnapshot::QueuesSnapshot(const service::Service& service)
    : taken(service.now()),
      resources(service.configuration().server.resources),
      partitions(service.scheduler().partitions()),
      tree(service.scheduler().tree()),
      order(tree.subtree()) {
  for (const QueueKey queue : order) {
    usage.edit(queue) = scheduler::report_queue(service.scheduler().state(), queue);
    quotas.edit(queue) = scheduler::report_quotas(service.scheduler().state(), queue);
  }
}

void QueuesSnapshot::count_applications(const service::Service& service) {
  const scheduler::State& state = service.scheduler().state();
  for (const QueueKey queue : order) {
    counts.edit(queue).applications = service.reports().application_counters(tree[queue].path);
    if (!tree[queue].is_leaf()) continue;
    int32_t asking_apps = 0;
    for (const auto& member : state.leaf(queue).members) asking_apps += state.members[member.second].asking_apps;
    for (QueueKey above = queue; above; above = tree[above].parent) {
      counts.edit(above).asking_apps += asking_apps;
      counts.edit(above).asking_users += state.leaf(queue).asking_users;
    }
  }
}

void QueuesSnapshot::count_waits(const service::Service& service) {
  const scheduler::State& state = service.scheduler().state();
  scheduler::NodeSurveys surveys;
  for (const AppKey app : state.apps.keys()) {
    if (const auto blocker = scheduler::why_waiting(state, app, surveys))
      ++waits.edit(state.apps[app].queue)[blocker->index()];
  }
}

std::string_view to_string(scheduler::CapacityMode mode) {
  constexpr std::string_view kNames[] = {"percentage", "weight", "absolute", "mixed", "unknown"};
  return kNames[static_cast<std::size_t>(mode)];
}

std::string vector_entry(const CapacityVector& vector, std::size_t type) {
  constexpr const char* kSuffixes[] = {"", "%", "w"};
  return decimal(vector.amounts[type]) + kSuffixes[static_cast<std::size_t>(vector.units[type])];
}

}  // namespace bobbin::webapp

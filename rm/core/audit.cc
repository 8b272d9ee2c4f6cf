#include "rm/core/audit.h"

namespace bobbin::core {
namespace {

using Faults = std::vector<std::string>;

void audit_container(const Cluster& cluster, ContainerKey key, Faults& faults) {
  const scheduler::Container& scheduled = cluster.scheduler.container(key);
  const ContainerState state = cluster.containers[key].state;
  const bool agree = state != ContainerState::kGone && scheduled.held == (state != ContainerState::kStopping) &&
                     scheduled.launched == (state >= ContainerState::kRunning) &&
                     scheduled.held == (cluster.find(scheduled.id) == key) &&
                     cluster.timers.container_start.running(key) == (state == ContainerState::kAcquired);
  if (!agree) faults.push_back(to_string(scheduled.id) + " is in a state that the scheduler's record contradicts");
}

void audit_node(const Cluster& cluster, NodeHandle handle, Faults& faults) {
  const Node& node = cluster.nodes[handle];
  std::size_t listed = node.starting.size();
  for (const Resident& resident : node.running) listed += resident.key ? 1 : 0;
  std::size_t expected = 0;
  if (node.scheduled) {
    for (const ContainerKey key : cluster.scheduler.node(node.scheduled).containers) {
      expected += cluster.containers[key].state == ContainerState::kAllocated ? 0 : 1;
    }
  }
  if (listed != expected) faults.push_back(node.address().text + " lists other containers than the scheduler does");
  if (is_active(node.state) != cluster.timers.node_silence.running(handle)) {
    faults.push_back(node.address().text + " must be watched for silence exactly while it is active");
  }
}

void audit_counters(const Cluster& cluster, Faults& faults) {
  const AppCounters root = cluster.queue_counters[kRootQueue];
  const auto live = static_cast<int64_t>(cluster.scheduler.state().apps.size());
  if (root.pending + root.running != live || root.submitted != live + root.completed + root.failed + root.killed ||
      cluster.applications.size() != live + cluster.history.size()) {
    faults.emplace_back("the counts of applications do not add up");
  }
  if (cluster.nodes.size() != cluster.node_counters.registered() + cluster.inactive_nodes.size()) {
    faults.emplace_back("the counts of nodes do not add up");
  }
}

}  // namespace

std::vector<std::string> audit(const Cluster& cluster) {
  Faults faults = cluster.scheduler.audit();
  for (const ContainerKey key : cluster.scheduler.state().containers.keys()) audit_container(cluster, key, faults);
  for (const NodeHandle handle : cluster.nodes.keys()) audit_node(cluster, handle, faults);
  audit_counters(cluster, faults);
  return faults;
}

}  // namespace bobbin::core

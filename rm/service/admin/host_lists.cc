#include "rm/service/admin/host_lists.h"

#include "rm/core/nodes/node_life.h"
#include "rm/service/tracker/node_admission.h"

namespace bobbin::service {
namespace {

/// Hadoop counts a node that neither list names as shut down, and not as decommissioned.
void expel(core::Cluster& cluster, core::NodeHandle handle, Time now) {
  const bool tracked = cluster.nodes[handle].tracked;
  core::apply(cluster, handle, tracked ? core::NodeEvent::kDecommissioned : core::NodeEvent::kUnregistered, now);
}

std::optional<Duration> own_timeout(const conf::HostLists& hosts, const core::NodeAddress& node) {
  for (const std::string* name : {&node.id.host, &node.ip}) {
    if (const auto entry = hosts.excluded.find(*name); entry != hosts.excluded.end()) return entry->second;
  }
  return std::nullopt;
}

}  // namespace

void enforce_host_lists(Context& context, std::optional<Duration> graceful_timeout) {
  const Time now = context.now();
  const conf::NodesSpec& spec = context.server().nodes;
  core::Cluster& cluster = context.cluster;
  for (const core::NodeHandle handle : cluster.nodes.keys()) {
    if (!cluster.nodes.contains(handle)) continue;
    const core::NodeAddress& address = cluster.nodes[handle].address();
    core::set_tracked(cluster, handle, is_tracked(spec, address), now);
    if (!core::is_active(cluster.nodes[handle].state)) continue;

    if (spec.hosts.admits(address.id.host, address.ip)) {
      core::apply(cluster, handle, core::NodeEvent::kRecommissioned, now);
    } else if (graceful_timeout) {
      core::drain_node(cluster, handle, own_timeout(spec.hosts, address).value_or(*graceful_timeout), now);
    } else {
      expel(cluster, handle, now);
    }
  }
}

void end_draining(Context& context) {
  const Time now = context.now();
  core::Cluster& cluster = context.cluster;
  for (const core::NodeHandle handle : cluster.nodes.keys()) {
    if (cluster.nodes.contains(handle) && cluster.nodes[handle].state == core::NodeState::kDecommissioning) {
      expel(cluster, handle, now);
    }
  }
  context.conclude(now);
}

}  // namespace bobbin::service

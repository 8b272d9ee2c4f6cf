#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "rm/core/cluster.h"
#include "rm/core/nodes/residents.h"

namespace bobbin::core {

/// Beyond this many, the nodes that have been inactive longest leave the reports.
inline constexpr std::size_t kMaxInactiveNodes = 50'000;

enum class NodeEvent : uint8_t {
  kHealthy,
  kUnhealthy,
  /// It gets nothing new, and leaves once its applications have ended.
  kDraining,
  kRecommissioned,
  kDecommissioned,
  kFellSilent,
  /// Its response id was out of step, so it must register again.
  kOutOfStep,
  kUnregistered,
};

void apply(Cluster& cluster, NodeHandle handle, NodeEvent event, Time now);

/// For a node that is new, inactive or registered already. It keeps its containers only if it lists `applications`.
/// A decommissioning node that lists none is decommissioned.
NodeHandle register_node(Cluster& cluster, NodeDescription description, const NodeStatus& status,
                         std::span<const ApplicationId> applications, Time now);
/// Takes in an active node's report, and offers the node to the scheduler.
void on_heartbeat(Cluster& cluster, NodeHandle handle, const NodeStatus& status, Time now);
inline void note_node_alive(Cluster& cluster, NodeHandle handle, Time now) {
  cluster.timers.node_silence.start(handle, now + cluster.settings.node_expiry);
}

void resize_node(Cluster& cluster, NodeHandle handle, const Resource& size, std::optional<Duration> overcommit_timeout,
                 Time now);
/// Starts to decommission the node, or changes the time allowed for that. A negative one is endless.
void drain_node(Cluster& cluster, NodeHandle handle, Duration timeout, Time now);
void set_tracked(Cluster& cluster, NodeHandle handle, bool tracked, Time now);
/// Lists a host that may not join as a decommissioned node with port -1, until a node of that host does.
void list_excluded_host(Cluster& cluster, const std::string& host, Time now);
/// Forgets an inactive node.
void erase_node(Cluster& cluster, NodeHandle handle);

}  // namespace bobbin::core

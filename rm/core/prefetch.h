#pragma once

#include "rm/core/cluster.h"
#include "scheduler/model/prefetch.h"

namespace bobbin::core {

/// What a heartbeat reads and changes of a node. It reads the record that says where the rest is.
inline void prefetch_node(const Cluster& cluster, NodeHandle handle) {
  const Node& node = cluster.nodes[handle];
  prefetch(node.state, node.containers_utilization);
  cluster.timers.node_silence.prefetch(handle);
  for (const Resident& resident : node.running) prefetch_line(&resident);
  prefetch_line(node.starting.data());
  prefetch_line(node.orders.forget.data());
  if (node.scheduled) prefetch(cluster.scheduler.node(node.scheduled));
}

inline void prefetch_container(const Cluster& cluster, ContainerKey key) {
  prefetch_line(&cluster.containers[key]);
  cluster.timers.container_start.prefetch(key);
  prefetch(cluster.scheduler.container(key));
}

/// What a container that comes or goes changes.
inline void prefetch_application(const Cluster& cluster, AppHandle handle) {
  const Application& application = cluster.applications[handle];
  prefetch(application.submission, application.tenancy.under_way);
  application.meter.prefetch();
}

}  // namespace bobbin::core

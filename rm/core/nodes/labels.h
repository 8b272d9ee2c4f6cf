#pragma once

#include <set>

#include "rm/core/cluster.h"

namespace bobbin::core {

/// In a node id: every node of the host.
inline constexpr int32_t kEveryPort = 0;

/// Labels are kept by host and port, whether or not such a node is registered.
PartitionKey label_of(const Cluster& cluster, const NodeId& node);
/// A new label for a host also replaces those of its single nodes.
void set_label(Cluster& cluster, const NodeId& node, PartitionKey label);
/// Takes the labels off every node, and out of the cluster.
void remove_labels(Cluster& cluster, const std::set<PartitionKey>& labels);

}  // namespace bobbin::core

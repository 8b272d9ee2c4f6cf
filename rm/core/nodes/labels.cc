#include "rm/core/nodes/labels.h"

#include <utility>

namespace bobbin::core {
namespace {

void relabel(Cluster& cluster, NodeKey key) {
  cluster.scheduler.relabel_node(key, label_of(cluster, cluster.scheduler.node(key).id));
}

std::vector<NodeKey> scheduled_nodes_of(const scheduler::Scheduler& scheduler, const std::string& host) {
  if (!scheduler.spec().port_in_node_name) {
    const auto found = scheduler.state().nodes_by_name.find(host);
    return found == scheduler.state().nodes_by_name.end() ? std::vector<NodeKey>() : found->second;
  }
  std::vector<NodeKey> keys = scheduler.state().nodes.keys();
  std::erase_if(keys, [&](NodeKey key) { return scheduler.node(key).id.host != host; });
  return keys;
}

}  // namespace

PartitionKey label_of(const Cluster& cluster, const NodeId& node) {
  const auto host = cluster.labels.find(node.host);
  if (host == cluster.labels.end()) return kDefaultPartition;
  const auto own = host->second.by_port.find(node.port);
  return own == host->second.by_port.end() ? host->second.label : own->second;
}

void set_label(Cluster& cluster, const NodeId& node, PartitionKey label) {
  if (label == kDefaultPartition && !cluster.labels.contains(node.host)) return;
  HostLabels& host = cluster.labels[node.host];
  if (node.port == kEveryPort) {
    if (host.label == label && host.by_port.empty()) return;
    host = {label};
    for (const NodeKey key : scheduled_nodes_of(cluster.scheduler, node.host)) relabel(cluster, key);
    return;
  }
  const auto [own, added] = host.by_port.try_emplace(node.port, label);
  if (!added && std::exchange(own->second, label) == label) return;
  const NodeHandle handle = cluster.find(node);
  if (handle && cluster.nodes[handle].scheduled) relabel(cluster, cluster.nodes[handle].scheduled);
}

void remove_labels(Cluster& cluster, const std::set<PartitionKey>& labels) {
  const auto take_off = [&](PartitionKey& label) {
    if (labels.contains(label)) label = kDefaultPartition;
  };
  for (auto& [name, host] : cluster.labels) {
    take_off(host.label);
    for (auto& [port, label] : host.by_port) take_off(label);
  }
  // Hadoop relabels every node here, which ends every reservation in the cluster.
  for (const NodeKey key : cluster.scheduler.state().nodes.keys()) relabel(cluster, key);
  for (const PartitionKey label : labels) cluster.scheduler.remove_label(label);
}

}  // namespace bobbin::core

#include "rm/service/reports/node_report.h"

#include <algorithm>
#include <map>

#include "rm/core/nodes/labels.h"
#include "rm/service/context.h"

namespace bobbin::service {

NodeReport report_node(const core::Cluster& cluster, core::NodeHandle handle) {
  const core::Node& node = cluster.nodes[handle];
  NodeReport report{.address = node.description.address,
                    .state = node.state,
                    .total = node.description.size,
                    .physical = node.description.physical_size,
                    .label = cluster.scheduler.partitions().name(core::label_of(cluster, node.address().id)),
                    .version = node.description.version,
                    .health_report = node.health_report,
                    .health_reported = node.health_reported,
                    .node_utilization = node.node_utilization,
                    .containers_utilization = node.containers_utilization};
  if (node.decommission_timeout) {
    const int64_t seconds = std::chrono::floor<std::chrono::seconds>(*node.decommission_timeout).count();
    report.decommission_timeout_seconds = static_cast<int32_t>(std::clamp<int64_t>(seconds, -1, INT32_MAX));
  }
  if (node.scheduled) {
    const scheduler::Node& scheduled = cluster.scheduler.node(node.scheduled);
    report.schedulable = true;
    report.total = scheduled.total;
    report.used = scheduled.allocated;
    report.available = scheduled.free();
    report.containers = static_cast<int32_t>(scheduled.containers.size());
  }
  return report;
}

std::optional<NodeReport> Reports::node(const NodeId& id) const {
  const core::NodeHandle handle = context_.cluster.find(id);
  if (!handle) return std::nullopt;
  return report_node(context_.cluster, handle);
}

std::vector<NodeReport> Reports::nodes(std::span<const core::NodeState> states) const {
  std::vector<NodeReport> reports;
  for (const core::NodeHandle handle : context_.cluster.nodes.keys()) {
    if (states.empty() || std::ranges::find(states, context_.cluster.nodes[handle].state) != states.end()) {
      reports.push_back(report_node(context_.cluster, handle));
    }
  }
  return reports;
}

core::NodeCounters Reports::node_counters() const { return context_.cluster.node_counters; }

Resource Reports::utilization() const {
  int64_t memory_mb = 0;
  double cores = 0;
  for (const core::NodeHandle handle : context_.cluster.nodes.keys()) {
    const core::Node& node = context_.cluster.nodes[handle];
    if (!core::is_active(node.state)) continue;
    memory_mb += node.containers_utilization.physical_mb;
    cores += node.containers_utilization.cpu;
  }
  return {memory_mb, to_amount(cores)};
}

std::vector<Label> Reports::labels() const {
  const Partitions& partitions = context_.scheduler().partitions();
  std::vector<Label> labels;
  for (PartitionKey key{kDefaultPartition.index + 1}; key.index < partitions.size(); ++key.index) {
    if (partitions[key].exists) labels.push_back({partitions.name(key), partitions[key].exclusive});
  }
  std::ranges::sort(labels, {}, &Label::name);
  return labels;
}

std::vector<NodeLabel> Reports::node_labels() const {
  const scheduler::Scheduler& scheduler = context_.scheduler();
  std::map<NodeId, PartitionKey> by_node;
  for (const auto& [host, labels] : context_.cluster.labels) {
    by_node[{host, core::kEveryPort}] = labels.label;
    for (const auto& [port, label] : labels.by_port) by_node[{host, port}] = label;
  }
  for (const NodeKey key : scheduler.state().nodes.keys())
    by_node[scheduler.node(key).id] = scheduler.node(key).partition;

  const Partitions& partitions = scheduler.partitions();
  std::vector<NodeLabel> labelled;
  for (const auto& [node, label] : by_node) {
    if (label != kDefaultPartition) labelled.push_back({node, {partitions.name(label), partitions[label].exclusive}});
  }
  return labelled;
}

}  // namespace bobbin::service

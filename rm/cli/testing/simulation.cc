#include "rm/cli/testing/simulation.h"

#include <glog/logging.h>

#include <algorithm>
#include <array>
#include <utility>

namespace bobbin::cli {
namespace {

constexpr int32_t kSimulatedPort = 8041;
/// Enough that calls never wait long behind heartbeats, and few enough that an idle server sleeps.
constexpr std::size_t kMaxSlices = 20;

/// No name under .invalid ever resolves (RFC 6761), so a client that dials the node fails at once.
NodeId simulated_id(std::size_t number) { return {"simulated-" + std::to_string(number) + ".invalid", kSimulatedPort}; }

}  // namespace

void Simulation::prepare(const std::vector<NodeGroup>& groups, conf::Source& source) {
  if (std::ranges::all_of(groups, [](const NodeGroup& group) { return group.label.empty(); })) return;
  source.overrides.emplace(source.overrides.begin(), "yarn.node-labels.enabled", "true");
}

Result<void> Simulation::start(const std::vector<NodeGroup>& groups) {
  if (groups.empty()) return {};
  // A line for each node would bury the log.
  const int log_level = std::exchange(FLAGS_minloglevel, google::GLOG_ERROR);
  Result<void> added;
  for (auto group = groups.begin(); added && group != groups.end(); ++group) added = add_group(*group);
  FLAGS_minloglevel = log_level;
  if (!added) return added;
  LOG(INFO) << "Simulated nodes, which run nothing: " << with_thousands(std::ssize(nodes_)) << ".";
  beat_slice(0);
  return {};
}

Result<void> Simulation::add_group(const NodeGroup& group) {
  const Result<Resource> size = whole_size(group, service_.resource_types());
  if (!size) return size.error();
  for (int64_t added = 0; added < group.count; ++added) {
    SimulatedNode& node = nodes_.emplace_back(service_, simulated_id(nodes_.size() + 1), *size, group.label);
    if (Result<void> labelled = label_node(node.id(), group.label); !labelled) return labelled;
    if (Result<void> joined = node.join(); !joined) return joined;
  }
  return {};
}

Result<void> Simulation::label_node(const NodeId& id, const std::string& label) {
  if (label.empty()) return {};
  const service::Caller admin{.user = service_.server_user()};
  Result<void> added = service_.admin().add_labels(admin, std::array{service::Label{label}});
  if (!added || service_.configuration().server.labels.reported_by_nodes) return added;
  return service_.admin().replace_labels(admin, std::array{service::LabelChange{id, {label}}}, false);
}

void Simulation::beat_slice(std::size_t slice) {
  const std::size_t slices = std::min(nodes_.size(), kMaxSlices);
  for (std::size_t index = slice; index < nodes_.size(); index += slices) nodes_[index].beat();
  const Duration pause = service_.configuration().server.nodes.heartbeat_interval / static_cast<int64_t>(slices);
  timer_.start(std::max(pause, Duration(1)), [this, next = (slice + 1) % slices] { beat_slice(next); });
}

}  // namespace bobbin::cli

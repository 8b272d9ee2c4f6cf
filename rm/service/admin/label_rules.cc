#include "rm/service/admin/label_rules.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "rm/service/limits.h"
#include "scheduler/model/text.h"

namespace bobbin::service {
namespace {

constexpr std::size_t kLongestLabel = 255;

bool is_label_name(std::string_view name) {
  const auto plain = [](unsigned char letter) { return std::isalnum(letter) != 0; };
  return !name.empty() && name.size() <= kLongestLabel && plain(name.front()) &&
         std::ranges::all_of(name, [&](char letter) { return plain(letter) || letter == '-' || letter == '_'; });
}

Result<PartitionKey> find_label(const Partitions& partitions, std::string_view name) {
  const PartitionKey key = partitions.find(name);
  if (key && partitions[key].exists) return key;
  return Error{ErrorCode::kRefused, "The cluster has no node label " + quote(name) + '.'};
}

}  // namespace

Result<void> require_labels_enabled(const Context& context) {
  if (context.server().labels.enabled) return {};
  return Error{ErrorCode::kRefused, "Node labels are off. Set yarn.node-labels.enabled to true, and restart."};
}

Result<PartitionKey> check_node_label(const Context& context, const NodeId& node, std::span<const std::string> labels) {
  if (node.host.size() > kMaxNameBytes) return over_limit("A host's name", node.host.size(), "bytes", kMaxNameBytes);
  if (const auto& hosts = context.cluster.labels; hosts.size() >= kMaxLabelledHosts && !hosts.contains(node.host)) {
    return over_limit("The cluster", hosts.size() + 1, "labelled hosts", kMaxLabelledHosts);
  }
  std::set<std::string_view> names;
  for (const std::string& label : labels) names.insert(trim(label));
  if (names.size() > 1) {
    return Error{ErrorCode::kRefused, "A node can have only one label, but " + quote(to_string(node)) + " is given " +
                                          std::to_string(names.size()) + '.'};
  }
  return find_label(context.scheduler().partitions(), names.empty() ? "" : *names.begin());
}

Result<void> check_new_labels(const Context& context, std::span<const Label> labels) {
  const Partitions& partitions = context.scheduler().partitions();
  std::map<std::string_view, bool> exclusivity;
  std::size_t total = partitions.size();
  for (const Label& label : labels) {
    const std::string_view name = trim(label.name);
    if (!is_label_name(name)) {
      return Error{ErrorCode::kRefused, quote(name) +
                                            " cannot be a node label. A label has up to 255 letters, digits, " +
                                            "'-' and '_', and starts with a letter or digit."};
    }
    const PartitionKey key = partitions.find(name);
    const bool exists = key && partitions[key].exists;
    const auto [entry, first] = exclusivity.emplace(name, exists ? partitions[key].exclusive : label.exclusive);
    if (entry->second != label.exclusive) {
      return Error{ErrorCode::kRefused,
                   "The node label " + quote(name) + " cannot change whether it is exclusive. Remove it first."};
    }
    total += first && !key ? 1 : 0;
  }
  if (total > kMaxLabels) return over_limit("The cluster", total, "node labels", kMaxLabels);
  return {};
}

Result<PartitionKey> check_label_removal(const Context& context, std::string_view name) {
  name = trim(name);
  if (name.empty()) return Error{ErrorCode::kRefused, "The default partition cannot be removed."};
  for (const QueueKey key : context.tree().subtree()) {
    const scheduler::Queue& queue = context.tree()[key];
    if (std::ranges::find(queue.accessible_labels, name) == queue.accessible_labels.end()) continue;
    return Error{ErrorCode::kRefused, "The node label " + quote(name) + " is in use. First take it out of " +
                                          std::string(kCapacityPrefix) + queue.path + ".accessible-node-labels."};
  }
  return find_label(context.scheduler().partitions(), name);
}

}  // namespace bobbin::service

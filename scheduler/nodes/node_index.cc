#include "scheduler/nodes/node_index.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace bobbin::scheduler {

NodeRank NodeRank::of(const Node& node, const SchedulerSpec& spec) {
  double sum = 0;
  int types = 0;
  for (std::size_t type = 0; type < spec.calculator.counted_types(); ++type) {
    if (node.total[type] <= 0) continue;
    sum += static_cast<double>(node.allocated[type]) / static_cast<double>(node.total[type]);
    ++types;
  }
  const double mean = types == 0 ? 1 : sum / types;
  return {spec.node_order == NodeOrder::kPack ? -mean : mean, node.ordinal};
}

void NodeIndex::put(NodeKey key, const Node& node, const SchedulerSpec& spec) {
  types_ = spec.calculator.counted_types();
  if (key.index >= width_) widen(key.index + 1);
  set(key, {NodeRank::of(node, spec), node.free()});
}

void NodeIndex::remove(NodeKey key) {
  if (contains(key)) set(key, {});
}

void NodeIndex::set(NodeKey key, const Branch& leaf) {
  tree_[width_ + key.index] = leaf;
  for (uint32_t branch = (width_ + key.index) / 2; branch > 0 && merge_into(branch); branch /= 2) continue;
}

bool NodeIndex::merge_into(uint32_t branch) {
  const Branch& left = tree_[2 * branch];
  const Branch& right = tree_[(2 * branch) + 1];
  Branch& merged = tree_[branch];
  const NodeRank best = tree_[better_child(branch)].best;
  bool changed = std::exchange(merged.best, best) != best;
  for (std::size_t type = 0; type < types_; ++type) {
    const int64_t most = std::max(left.most_free[type], right.most_free[type]);
    changed |= std::exchange(merged.most_free[type], most) != most;
  }
  return changed;
}

void NodeIndex::widen(uint32_t nodes) {
  const uint32_t width = std::bit_ceil(nodes);
  std::vector<Branch> wider(2 * width);
  std::copy(tree_.begin() + width_, tree_.end(), wider.begin() + width);
  tree_ = std::move(wider);
  width_ = width;
  for (uint32_t branch = width - 1; branch > 0; --branch) merge_into(branch);
}

}  // namespace bobbin::scheduler

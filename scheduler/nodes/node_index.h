#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "scheduler/model/calculator.h"
#include "scheduler/model/keys.h"
#include "scheduler/model/resource.h"
#include "scheduler/model/scheduler_spec.h"
#include "scheduler/state/node.h"

namespace bobbin::scheduler {

/// Lower goes first: by the mean of the node's used shares, negated when packing, with ties to the first registered.
struct NodeRank {
  double used_share = std::numeric_limits<double>::infinity();
  uint64_t ordinal = 0;

  static NodeRank of(const Node& node, const SchedulerSpec& spec);
  auto operator<=>(const NodeRank&) const = default;
};

/// The nodes of one partition that are open for placing: a tournament tree over node keys, in which each branch knows
/// its best node and its most free room of each type.
class NodeIndex {
 public:
  void put(NodeKey key, const Node& node, const SchedulerSpec& spec);
  void remove(NodeKey key);
  bool contains(NodeKey key) const { return key.index < width_ && tree_[width_ + key.index].best != NodeRank(); }

  /// False if no node can fit `size`. True is certain only when one type is counted.
  bool may_fit(const Resource& size, const Calculator& calculator) const {
    return width_ > 0 && promising(1, size, calculator, NodeRank());
  }

  /// The best node that fits `size` and that `accepts(NodeKey)`; empty if there is none.
  template <typename Accepts>
  NodeKey best(const Resource& size, const Calculator& calculator, const Accepts& accepts) const {
    Found found;
    if (width_ > 0) search(1, size, calculator, accepts, found);
    return found.node;
  }

 private:
  struct Branch {
    NodeRank best;
    Resource most_free;
  };
  struct Found {
    NodeRank rank;
    NodeKey node;
  };

  bool promising(uint32_t branch, const Resource& size, const Calculator& calculator, const NodeRank& to_beat) const {
    return tree_[branch].best < to_beat && calculator.fits(size, tree_[branch].most_free);
  }

  /// By arithmetic, because no branch predictor could guess it.
  uint32_t better_child(uint32_t branch) const {
    const uint32_t first = 2 * branch;
    const NodeRank& left = tree_[first].best;
    const NodeRank& right = tree_[first + 1].best;
    const auto bit = [](bool holds) { return static_cast<uint32_t>(holds); };
    return first + (bit(right.used_share < left.used_share) |
                    (bit(right.used_share <= left.used_share) & bit(right.ordinal < left.ordinal)));
  }

  template <typename Accepts>
  void search(uint32_t branch, const Resource& size, const Calculator& calculator, const Accepts& accepts,
              Found& found) const {
    if (!promising(branch, size, calculator, found.rank)) return;
    if (branch >= width_) {
      const NodeKey node{branch - width_};
      if (accepts(node)) found = {tree_[branch].best, node};
      return;
    }
    const uint32_t better = better_child(branch);
    search(better, size, calculator, accepts, found);
    search(better ^ 1U, size, calculator, accepts, found);
  }

  void set(NodeKey key, const Branch& leaf);
  /// From its two children. Returns whether that changed it.
  bool merge_into(uint32_t branch);
  void widen(uint32_t nodes);

  /// The root is at 1 and the children of i at 2i and 2i + 1; the last `width_` are the nodes.
  std::vector<Branch> tree_;
  uint32_t width_ = 0;
  /// Those that the calculator counts. A branch knows no others.
  std::size_t types_ = 0;
};

}  // namespace bobbin::scheduler

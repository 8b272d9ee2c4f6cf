#pragma once

#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// Whether an offer of the node could place anything new: it is open, unreserved and has room for the smallest
/// container, counting what could be killed.
inline bool takes_offers(const State& state, const Node& node) {
  return !node.closed && !node.reservation &&
         state.calculator().fits(state.spec().minimum_allocation, node.free() + node.killable);
}

/// Call after anything that changes a node's free room or whether it is open.
inline void note_room(State& state, NodeKey key) {
  ++state.changes;
  if (!state.spec().chooses_nodes()) return;
  const Node& node = state.nodes[key];
  NodeIndex& index = state.node_indexes.edit(node.partition);
  if (!node.silent && takes_offers(state, node)) {
    index.put(key, node, state.spec());
  } else {
    index.remove(key);
  }
}

}  // namespace bobbin::scheduler

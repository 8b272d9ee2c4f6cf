#pragma once

#include <optional>
#include <string_view>

#include "scheduler/state/state.h"

namespace bobbin::scheduler {

// Nodes come, change and go. `Scheduler` has the contracts.

NodeKey add_node(State& state, const NodeId& id, std::string_view rack, const Resource& total, PartitionKey partition,
                 Time now);
void remove_node(State& state, NodeKey key);
void resize_node(State& state, NodeKey key, const Resource& total, std::optional<Duration> overcommit_timeout,
                 Time now);
void relabel_node(State& state, NodeKey key, PartitionKey partition);

/// Preempts what no longer fits a node that was shrunk, once its time-out is over.
void enforce_node_size(State& state, NodeKey key, Time now);

}  // namespace bobbin::scheduler

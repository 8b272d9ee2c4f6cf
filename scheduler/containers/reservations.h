#pragma once

#include <vector>

#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// Puts a reservation on an unreserved node, and books it.
void reserve(State& state, NodeKey node, const Reservation& reservation);
/// Takes the reservation off its node and its request. The caller books that.
Reservation take_reservation(State& state, NodeKey node);
/// Takes it off and books it, if the node has one.
void cancel_reservation(State& state, NodeKey node);
/// `to` must be unreserved and in the same partition.
void move_reservation(State& state, NodeKey from, NodeKey to);

std::vector<NodeKey> reserved_nodes(const Application& app);

}  // namespace bobbin::scheduler

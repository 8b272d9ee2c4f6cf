#pragma once

#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// Ends the replays of the queue and its ancestors. Call it before anything in the queue changes.
void end_replay(State& state, QueueKey queue);
/// Call it before capacities change, unless every leaf is then passed a new limit.
void end_all_replays(State& state);
/// Hands the offers that passed the queue down, a leaf's to its requests. Its parent's replay must have ended.
void end_own_replay(State& state, QueueKey queue, PartitionKey partition);

/// The limit that the leaf's parent last passed down, by a visit or a replay.
Resource remembered_limit(const State& state, QueueKey leaf);

}  // namespace bobbin::scheduler

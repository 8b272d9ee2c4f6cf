#pragma once

#include <optional>

#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// What the queue uses, as a fraction of its guarantee. A guarantee counts as at least one smallest container.
float used_capacity(const State& state, QueueKey queue, PartitionKey partition);
/// What the queue uses, as a fraction of the partition.
float absolute_used_capacity(const State& state, QueueKey queue, PartitionKey partition);

QueueRank queue_rank(const State& state, QueueKey queue, PartitionKey partition);
/// Empty if the queue sleeps: no offer in this lane could place anything in it, or change anything that is remembered.
/// For a parent this goes by its children's entries.
std::optional<QueueRank> awake_rank(const State& state, QueueKey queue, Lane lane);

/// Brings one queue's entry up to date. Do its children first.
void rank_queue(State& state, QueueKey queue, Lane lane);
/// The queue and its ancestors.
void rank_path(State& state, QueueKey queue, Lane lane);
void rank_path(State& state, QueueKey queue);
/// Notes what breaks ties between a parent's children. Their entries must then be brought up to date.
void order_children(State& state, QueueKey parent);

}  // namespace bobbin::scheduler

#pragma once

#include "scheduler/model/prefetch.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// What an offer reads and writes of a queue that it passes by.
inline void prefetch_replay(const Replay& replay) {
  prefetch(replay.active, replay.left);
  prefetch_line(&replay.smallest);
}

/// The parts of a queue that an offer or a booking reads, and that lie in its own records.
inline void prefetch_queue(const State& state, QueueKey key) {
  const QueueRuntime& queue = state.queues[key];
  prefetch(state.tree[key].capacities, state.tree[key].user_limit_factor);
  prefetch(queue.parent, queue.usage[kDefaultPartition].used);
  prefetch(queue.lanes, queue.leaf.partitions[kDefaultPartition].used_share);
}

/// The parts that those records point to, so ask for `prefetch_queue` some time before.
inline void prefetch_queue_in(const State& state, QueueKey key, PartitionKey partition) {
  const QueueCapacity& capacity = state.tree[key].capacity(partition);
  prefetch(capacity.partition, capacity.effective_max);
  const QueueRuntime& queue = state.queues[key];
  const LeafPartition& sums = queue.leaf.partitions[partition];
  if (partition == kDefaultPartition) return sums.demand.prefetch();
  prefetch(queue.usage[partition].containers, queue.usage[partition].used);
  prefetch(queue.lanes[Lane{partition}.key()]);
  prefetch(queue.leaf.user_limits[Lane{partition}.key()]);
  prefetch(sums.demand, sums.used_share);
}

/// What a change in an application's usage moves, besides the application.
inline void prefetch_accounts(const State& state, const Application& app) {
  prefetch(state.members[app.member]);
  prefetch_queue(state, app.queue);
}

}  // namespace bobbin::scheduler

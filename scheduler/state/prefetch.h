#pragma once

#include "scheduler/model/prefetch.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// What an offer reads of a queue before it comes to any application, but for its capacities.
inline void prefetch_for_offer(const State& state, QueueKey key) {
  const QueueRuntime& queue = state.queues[key];
  prefetch(state.tree[key].capacities, state.tree[key].user_limit_factor);
  prefetch(queue.parent, queue.usage[kDefaultPartition].used);
  prefetch(queue.leaf.users_version, queue.leaf.partitions[kDefaultPartition].demand);
}

/// What an offer reads and writes of a queue that it passes by.
inline void prefetch_replay(const Replay& replay) { prefetch(replay.active, replay.left); }

/// What a change in an application's usage moves, besides the application.
inline void prefetch_accounts(const State& state, const Application& app) {
  const QueueRuntime& queue = state.queues[app.queue];
  prefetch(state.members[app.member]);
  prefetch(state.tree[app.queue].capacities, state.tree[app.queue].user_limit_factor);
  prefetch(queue.parent, queue.leaf.partitions[kDefaultPartition].used_share);
}

}  // namespace bobbin::scheduler

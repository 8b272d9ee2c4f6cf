#include "scheduler/order/replay.h"

#include "scheduler/limits/queue_limit.h"

namespace bobbin::scheduler {
namespace {

/// How much more a parent has to hand out than when it was visited, if its own parent has `left`.
Resource added_room(const State& state, QueueKey key, PartitionKey partition, const Resource& left) {
  const Replay& replay = state.replays[partition][key];
  if (!replay.ample) return {};
  return room_for_children(state, key, partition, limit_for_child(state, key, partition, left)) - replay.room;
}

struct LatestOffer {
  uint64_t number = 0;
  Resource left;
};

/// The last offer that passed the queue or, in its stead, an ancestor.
LatestOffer latest_offer(const State& state, QueueKey key, PartitionKey partition) {
  const Replay& replay = state.replays[partition][key];
  const QueueKey parent = state.queues[key].parent;
  if (!parent || state.queues[parent].replays == 0) return {replay.latest, replay.left};
  const Replay& above = state.replays[partition][parent];
  if (!above.active || above.recorded != replay.latest) return {replay.latest, replay.left};
  const LatestOffer offer = latest_offer(state, parent, partition);
  return {offer.number, replay.left + added_room(state, parent, partition, offer.left)};
}

Resource limit_left_by(const State& state, QueueKey leaf, PartitionKey partition, const Resource& left) {
  return limit_to_remember(state, leaf, limit_for_child(state, leaf, partition, left));
}

void hand_to_children(State& state, QueueKey key, PartitionKey partition, const Replay& replay) {
  const Resource added = added_room(state, key, partition, replay.left);
  for (const QueueRank& child : state.queues[key].lanes[Lane{partition}.key()].children) {
    const Replay& seen = state.replays[partition][child.queue];
    if (!seen.active || seen.latest != replay.recorded) continue;
    Replay& below = state.replays.edit(partition).edit(child.queue);
    below.latest = replay.latest;
    below.times += replay.times;
    below.left += added;
  }
}

void hand_to_leaf(State& state, QueueKey key, PartitionKey partition, const Replay& replay) {
  for (const OfferCount& count : replay.counts) {
    count.apply_to(state.apps[count.app].request(count.request), replay.times);
  }
  LeafState& leaf = state.edit_leaf(key);
  if (!replay.opens || replay.latest < leaf.stored_at) return;
  leaf.stored_limit = limit_left_by(state, key, partition, replay.left);
  leaf.stored_at = replay.latest;
}

[[gnu::noinline]] void end_from_the_top(State& state, QueueKey key) {
  if (const QueueKey parent = state.queues[key].parent) end_from_the_top(state, parent);
  for (PartitionKey partition{0}; state.queues[key].replays > 0; ++partition.index) {
    end_own_replay(state, key, partition);
  }
}

}  // namespace

void end_replay(State& state, QueueKey key) {
  for (QueueKey above = key; above; above = state.queues[above].parent) {
    if (state.queues[above].replays > 0) return end_from_the_top(state, key);
  }
}

void end_all_replays(State& state) {
  for (QueueKey key{0}; key.index < state.queues.bound(); ++key.index) {
    if (state.queues[key].replays > 0) end_from_the_top(state, key);
  }
}

void end_own_replay(State& state, QueueKey key, PartitionKey partition) {
  if (state.queues[key].replays == 0 || !state.replays[partition][key].active) return;
  Replay& replay = state.replays.edit(partition).edit(key);
  if (replay.latest != replay.recorded) {
    (state.tree[key].is_leaf() ? hand_to_leaf : hand_to_children)(state, key, partition, replay);
  }
  replay.active = false;
  --state.queues.edit(key).replays;
}

Resource remembered_limit(const State& state, QueueKey key) {
  const QueueRuntime& queue = state.queues[key];
  Resource limit = queue.leaf.stored_limit;
  uint64_t since = queue.leaf.stored_at;
  for (PartitionKey partition{0}; queue.replays > 0 && partition.index < state.replays.bound(); ++partition.index) {
    const Replay& replay = state.replays[partition][key];
    if (!replay.active || !replay.opens) continue;
    const LatestOffer offer = latest_offer(state, key, partition);
    if (offer.number <= since) continue;
    limit = limit_left_by(state, key, partition, offer.left);
    since = offer.number;
  }
  return limit;
}

}  // namespace bobbin::scheduler

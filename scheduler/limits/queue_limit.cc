#include "scheduler/limits/queue_limit.h"

namespace bobbin::scheduler {

namespace {

const Resource& maximum_in_lane(const State& state, QueueKey key, Lane lane) {
  const Queue& queue = state.tree[key];
  const bool unbounded = lane.borrowing && !queue.borrows_within_limits(lane.partition);
  return unbounded ? state.partitions[lane.partition].total : queue.capacity(lane.partition).effective_max;
}

}  // namespace

Resource committed_use(const State& state, QueueKey key, PartitionKey partition) {
  const QueueRuntime& queue = state.queues[key];
  if (!state.may_have_killable() || state.tree[key].is_leaf()) return queue.usage[partition].used;
  return queue.usage[partition].used - queue.killable[partition];
}

Resource queue_limit(const State& state, QueueKey queue, Lane lane, const Resource& passed) {
  const Resource& maximum = maximum_in_lane(state, queue, lane);
  return lane.borrowing ? maximum : state.lesser(maximum, passed);
}

Resource room_for_children(const State& state, QueueKey parent, PartitionKey partition, const Resource& passed) {
  return state.lesser(passed, state.tree[parent].capacity(partition).effective_max) -
         committed_use(state, parent, partition);
}

Resource limit_for_child(const State& state, QueueKey child, PartitionKey partition, const Resource& room) {
  return state.calculator().round_down(room + state.usage(child, partition).used, state.spec().minimum_allocation);
}

Resource limit_passed_to(const State& state, QueueKey queue, PartitionKey partition, const Resource& total) {
  const QueueKey parent = state.queues[queue].parent;
  if (!parent) return total;
  const Resource room = room_for_children(state, parent, partition, limit_passed_to(state, parent, partition, total));
  return limit_for_child(state, queue, partition, room);
}

Resource limit_to_remember(const State& state, QueueKey leaf, const Resource& passed) {
  const Resource& maximum = state.tree[leaf].capacity(kDefaultPartition).effective_max;
  return state.lesser(state.calculator().round_down(maximum, state.spec().minimum_allocation), passed);
}

std::optional<Blocker> check_queue_open(const State& state, QueueKey queue, PartitionKey partition,
                                        const Resource& limit, const Resource& reserved) {
  const Resource used = committed_use(state, queue, partition);
  if (state.compare(used, limit) < 0) return std::nullopt;
  if (state.spec().reservations_continue_looking && state.compare(used - reserved, limit) < 0) return std::nullopt;
  return blocker::QueueMax{queue, partition, used, limit};
}

std::optional<Blocker> check_maximums(const State& state, QueueKey leaf, Lane lane, const Resource& size) {
  for (QueueKey queue = leaf; queue; queue = state.queues[queue].parent) {
    const Resource& used = state.usage(queue, lane.partition).used;
    const Resource& maximum = maximum_in_lane(state, queue, lane);
    if (!state.calculator().fits(used + size, maximum))
      return blocker::QueueMax{queue, lane.partition, used, maximum, size};
  }
  return std::nullopt;
}

}  // namespace bobbin::scheduler

#include "scheduler/order/queue_order.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>

#include "scheduler/limits/queue_limit.h"
#include "scheduler/order/replay.h"

namespace bobbin::scheduler {
namespace {

constexpr uint32_t kTierInaccessible = 4;
constexpr uint32_t kTierNoGuarantee = 2;
constexpr uint32_t kTierSatisfied = 1;

/// Orders by `first`, and then by `second`.
uint64_t in_turn(uint32_t first, uint32_t second) { return (uint64_t{first} << 32U) | second; }
/// Floats from zero up are in the order of their bits.
uint32_t ascending(float number) { return std::bit_cast<uint32_t>(number); }

/// Whether the queue refuses an offer untouched once it is at its limit. It does not if it could give up a reservation.
bool closes_at_limit(const State& state, QueueKey key) {
  const Queue& queue = state.tree[key];
  // Even a refused offer settles a leaf's fair order.
  if (queue.is_leaf() && queue.app_order == AppOrder::kFair) return false;
  return state.usage(key, kDefaultPartition).reservations == 0;
}

bool sleeps_at_maximum(const State& state, QueueKey key, PartitionKey partition) {
  return closes_at_limit(state, key) &&
         state.compare(committed_use(state, key, partition), state.tree[key].capacity(partition).effective_max) >= 0;
}

}  // namespace

float used_capacity(const State& state, QueueKey queue, PartitionKey partition) {
  const Calculator& calculator = state.calculator();
  const Resource& total = state.partitions[partition].total;
  if (!calculator.any_positive(total)) return 0;
  const Resource guarantee =
      calculator.max(total, state.tree[queue].capacity(partition).effective_min, state.spec().minimum_allocation);
  return calculator.divide(total, state.usage(queue, partition).used, guarantee);
}

float absolute_used_capacity(const State& state, QueueKey queue, PartitionKey partition) {
  const Resource& total = state.partitions[partition].total;
  if (!state.calculator().any_positive(total)) return 0;
  return state.calculator().divide(total, state.usage(queue, partition).used, total);
}

QueueRank queue_rank(const State& state, QueueKey key, PartitionKey partition) {
  const Queue& queue = state.tree[key];
  const QueueCapacity& capacity = queue.capacity(partition);
  const bool guaranteed = capacity.absolute_capacity > 0;
  const float used = guaranteed ? used_capacity(state, key, partition) : absolute_used_capacity(state, key, partition);
  const bool by_priority = state.tree[queue.parent].child_order == ChildOrder::kPriorityUtilization;
  // Queues that may use the partition come first, then those with a guarantee in it, then those below it.
  const uint32_t tier = (queue.can_access(partition) ? 0 : kTierInaccessible) + (guaranteed ? 0 : kTierNoGuarantee) +
                        (used >= 1 ? kTierSatisfied : 0);
  const int64_t priority = by_priority ? queue.priority : 0;
  const float fraction = guaranteed && capacity.configured_min.is_zero() ? capacity.absolute_capacity : 0;
  return {
      .precedence = in_turn(tier, static_cast<uint32_t>(std::numeric_limits<int32_t>::max() - priority)),
      // A guarantee of only types that the partition lacks gives NaN. Ties go to the larger guarantee, in resources or
      // as a fraction, and then to the order of the configuration.
      .use = in_turn(ascending(used > 0 ? used : 0), state.queues[key].guarantee_order[partition]),
      .tie = in_turn(~ascending(fraction), state.queues[key].position),
      .queue = key,
      .needs_room = closes_at_limit(state, key),
  };
}

std::optional<QueueRank> awake_rank(const State& state, QueueKey key, Lane lane) {
  const QueueRuntime& runtime = state.queues[key];
  if (!runtime.parent || runtime.usage[lane.demand()].pending_containers == 0) return std::nullopt;
  const Queue& queue = state.tree[key];
  const bool has_takers = queue.is_leaf() ? !runtime.leaf.active.empty() : !runtime.lanes[lane.key()].children.empty();
  if (!has_takers || queue.detached) return std::nullopt;
  if (!lane.borrowing && (!queue.can_access(lane.partition) || sleeps_at_maximum(state, key, lane.partition))) {
    return std::nullopt;
  }
  return queue_rank(state, key, lane.partition);
}

void rank_queue(State& state, QueueKey key, Lane lane) {
  const std::optional<QueueRank> wanted = awake_rank(state, key, lane);
  if (wanted == state.queues[key].lanes[lane.key()].entry) return;
  QueueRuntime& queue = state.queues.edit(key);
  if (state.queues[queue.parent].replays > 0) end_replay(state, queue.parent);
  state.queues.edit(queue.parent).lanes.edit(lane.key()).children.update(queue.lanes.edit(lane.key()).entry, wanted);
}

void rank_path(State& state, QueueKey queue, Lane lane) {
  for (; queue != QueueTree::root(); queue = state.queues[queue].parent) rank_queue(state, queue, lane);
}

void rank_path(State& state, QueueKey queue) {
  for (const Lane lane : state.lanes) rank_path(state, queue, lane);
}

void order_children(State& state, QueueKey parent) {
  const std::vector<QueueKey>& children = state.tree[parent].children;
  for (uint32_t position = 0; position < children.size(); ++position) {
    state.queues.edit(children[position]).position = position;
  }
  std::vector<Resource> guarantees;
  for (PartitionKey partition{0}; partition.index < state.partitions.size(); ++partition.index) {
    const auto guarantee = [&](QueueKey child) { return state.tree[child].capacity(partition).configured_min; };
    guarantees.clear();
    for (const QueueKey child : children) {
      if (!guarantee(child).is_zero()) guarantees.push_back(guarantee(child));
    }
    std::ranges::sort(guarantees, std::greater<>());
    for (const QueueKey child : children) {
      const auto order = static_cast<uint32_t>(
          std::ranges::lower_bound(guarantees, guarantee(child), std::greater<>()) - guarantees.begin());
      if (order != state.queues[child].guarantee_order[partition]) {
        state.queues.edit(child).guarantee_order.edit(partition) = order;
      }
    }
  }
}

}  // namespace bobbin::scheduler

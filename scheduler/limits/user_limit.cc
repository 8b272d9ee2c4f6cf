#include "scheduler/limits/user_limit.h"

#include <algorithm>

#include "scheduler/order/replay.h"
#include "scheduler/quotas/quota_rules.h"

namespace bobbin::scheduler {
namespace {

Resource usable_guarantee(const SchedulerSpec& spec, const Resource& total, const QueueCapacity& capacity) {
  return spec.calculator.max(total, capacity.effective_min, spec.minimum_allocation);
}

/// The larger of an equal share and `minimum-user-limit-percent` of `capacity`, up to the ceiling.
Resource bounded_share(const State& state, QueueKey leaf, Lane lane, const Resource& share, const Resource& capacity) {
  const Calculator& calculator = state.calculator();
  const Resource& total = state.partitions[lane.partition].total;
  const Resource least = calculator.divide_up(scale_down(capacity, state.tree[leaf].user_limit_percent), int64_t{100});
  const Resource limit = calculator.min(total, calculator.max(total, share, least), user_ceiling(state, leaf, lane));
  return calculator.round_up(limit, state.spec().minimum_allocation);
}

/// Hadoop stops memory and vcores at zero here, and lets custom types go below.
Resource remainder(const Resource& limit, const Resource& used) {
  Resource left = limit - used;
  left[kMemory] = std::max<int64_t>(left[kMemory], 0);
  left[kVcores] = std::max<int64_t>(left[kVcores], 0);
  return left;
}

Resource partition_headroom(State& state, const Application& app, PartitionKey partition) {
  const Lane lane{partition};
  const Resource base = note_user_limit(state, app.queue, lane, base_user_limit(state, app.queue, lane)).limit;
  const Member& member = state.members[app.member];
  const Resource queue_limit = partition == kDefaultPartition ? remembered_limit(state, app.queue)
                                                              : state.tree[app.queue].capacity(partition).effective_max;
  const Resource allowed = min_each(remainder(weighted_user_limit(state, base, member), member.charged[partition]),
                                    remainder(queue_limit, state.usage(app.queue, partition).used));
  const Resource& total = state.partitions[partition].total;
  return state.calculator().min(total, total - state.usage(QueueTree::root(), partition).used,
                                state.calculator().round_down(allowed, state.spec().minimum_allocation));
}

}  // namespace

Resource user_ceiling(const SchedulerSpec& spec, const Queue& leaf, const Resource& total, PartitionKey partition) {
  const QueueCapacity& capacity = leaf.capacity(partition);
  if (leaf.user_limit_factor == -1 || capacity.effective_min.is_zero()) {
    return spec.calculator.round_down(capacity.effective_max, spec.minimum_allocation);
  }
  return scale_down(usable_guarantee(spec, total, capacity), leaf.user_limit_factor);
}

Resource user_ceiling(const State& state, QueueKey leaf, Lane lane) {
  const Queue& queue = state.tree[leaf];
  const Resource& total = state.partitions[lane.partition].total;
  if (lane.borrowing && !queue.borrows_within_limits(lane.partition)) return total;
  return user_ceiling(state.spec(), queue, total, lane.partition);
}

Resource leaf_guarantee(const State& state, QueueKey leaf, PartitionKey partition) {
  return usable_guarantee(state.spec(), state.partitions[partition].total, state.tree[leaf].capacity(partition));
}

Resource divisible_capacity(const State& state, QueueKey leaf, PartitionKey partition) {
  const Calculator& calculator = state.calculator();
  const Resource& total = state.partitions[partition].total;
  const Resource& step = state.spec().minimum_allocation;
  const Resource guarantee = leaf_guarantee(state, leaf, partition);
  const Resource used = calculator.scale_up(total, state.leaf(leaf).partitions[partition].used_share, step);
  return calculator.compare(total, used, guarantee) < 0 ? guarantee : used + step;
}

Resource equal_user_share(const State& state, QueueKey leaf_key, PartitionKey partition) {
  const LeafState& leaf = state.leaf(leaf_key);
  const Resource contested = leaf.partitions[partition].used_by_active_users + state.spec().minimum_allocation;
  return state.calculator().divide_up(contested, static_cast<float>(leaf.active_weight));
}

Resource base_user_limit(const State& state, QueueKey leaf_key, Lane lane) {
  const LeafState& leaf = state.leaf(leaf_key);
  if (const UserLimitMemo& memo = leaf.user_limits[lane.key()]; memo.version == leaf.users_version) return memo.limit;
  const Resource share = equal_user_share(state, leaf_key, lane.partition);
  return bounded_share(state, leaf_key, lane, share, divisible_capacity(state, leaf_key, lane.partition));
}

Resource base_user_limit_among_all(const State& state, QueueKey leaf, PartitionKey partition) {
  float weights = 0;
  for (const auto& [user, member] : state.leaf(leaf).members) weights += state.members[member].weight;
  const Resource capacity = divisible_capacity(state, leaf, partition);
  return bounded_share(state, leaf, {partition}, state.calculator().divide_up(capacity, weights), capacity);
}

Resource weighted_user_limit(const State& state, const Resource& base, const Member& member) {
  if (member.weight == 1) return base;
  return state.calculator().scale_down(base, member.weight, state.spec().minimum_allocation);
}

Resource user_limit(const State& state, QueueKey leaf, Lane lane, const Member& member) {
  return weighted_user_limit(state, base_user_limit(state, leaf, lane), member);
}

UserLimitMemo& note_user_limit(State& state, QueueKey leaf_key, Lane lane, const Resource& base) {
  LeafState& leaf = state.edit_leaf(leaf_key);
  UserLimitMemo& memo = leaf.user_limits.edit(lane.key());
  if (memo.version != leaf.users_version) {
    memo = {leaf.users_version, base};
    leaf.noted_waiting_users = leaf.waiting_users;
  }
  return memo;
}

std::optional<Blocker> check_user_limit(const State& state, const Application& app, PartitionKey partition,
                                        const Resource& limit) {
  const Member& member = state.members[app.member];
  const Resource& used = member.charged[partition];
  if (state.compare(used, limit) <= 0) return std::nullopt;
  // Hadoop takes this second look at the default partition, whichever one is offered.
  const Resource unreserved = member.charged[kDefaultPartition] - app.usage[kDefaultPartition].reserved;
  if (state.spec().reservations_continue_looking && state.compare(unreserved, limit) <= 0) return std::nullopt;
  return blocker::UserLimit{app.queue, partition, used, limit};
}

double user_load(const State& state, MemberKey key, PartitionKey partition) {
  const Member& member = state.members[key];
  const auto share = [&](const Resource& used) {
    return state.calculator().largest_share(state.partitions.cluster_total, used);
  };
  double load = share(member.charged[partition]);
  if (state.spec().reservations_continue_looking) {
    load = std::min(load, share(member.charged[kDefaultPartition] - member.usage[kDefaultPartition].reserved));
  }
  return load == 0 ? 0 : load / member.weight;
}

double load_bound(const State& state, const Resource& base_limit) {
  constexpr double kRoundingMargin = 1 + 1e-9;
  return state.calculator().largest_share(state.partitions.cluster_total, base_limit) * kRoundingMargin;
}

Resource headroom(State& state, AppKey key) {
  const Application& app = state.apps[key];
  Resource sum = app.requested_partitions.empty() ? partition_headroom(state, app, kDefaultPartition) : Resource();
  for (const PartitionKey partition : app.requested_partitions) sum += partition_headroom(state, app, partition);
  sum[kMemory] = std::max<int64_t>(sum[kMemory], 0);
  return within_quotas(state, app, sum);
}

}  // namespace bobbin::scheduler

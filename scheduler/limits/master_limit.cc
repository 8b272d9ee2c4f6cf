#include "scheduler/limits/master_limit.h"

#include <algorithm>

#include "scheduler/order/replay.h"

namespace bobbin::scheduler {
namespace {

std::optional<Blocker> check_masters(const State& state, QueueKey leaf, const MasterKind& master, bool per_user,
                                     const Resource& limit) {
  const Resource& in_leaf = state.usage(leaf, master.partition).masters;
  const Resource& used = per_user ? state.members[master.member].usage[master.partition].masters : in_leaf;
  if (in_leaf.is_zero() || state.calculator().fits(used + master.size, limit)) return std::nullopt;
  return blocker::AmLimit{leaf, master.partition, per_user, used, limit, master.size};
}

}  // namespace

Resource master_limit_base(const State& state, QueueKey leaf, PartitionKey partition) {
  const Resource& guarantee = state.tree[leaf].capacity(partition).effective_min;
  const Resource current = partition == kDefaultPartition ? remembered_limit(state, leaf) : Resource();
  return state.calculator().fits(guarantee, current) ? current : guarantee;
}

Resource master_limit(const State& state, QueueKey leaf, PartitionKey partition) {
  return state.calculator().scale_up(master_limit_base(state, leaf, partition),
                                     state.tree[leaf].capacity(partition).max_am_percent,
                                     state.spec().minimum_allocation);
}

float user_master_share(const State& state, QueueKey leaf_key, float weight) {
  const LeafState& leaf = state.leaf(leaf_key);
  const auto users = static_cast<float>(std::max(leaf.asking_users + leaf.noted_waiting_users, 1));
  return std::min(std::max(state.tree[leaf_key].user_limit_percent / 100, 1 / users) * weight, 1.0F);
}

Resource user_master_limit(const State& state, QueueKey leaf, PartitionKey partition, const Resource& leaf_limit,
                           float weight) {
  const Queue& queue = state.tree[leaf];
  const QueueCapacity& capacity = queue.capacity(partition);
  const float share = user_master_share(state, leaf, weight);
  const float fraction = queue.user_limit_factor == -1 ? capacity.max_am_percent
                                                       : capacity.max_am_percent * share * queue.user_limit_factor;
  return state.lesser(state.calculator().scale_up(capacity.effective_min, fraction, state.spec().minimum_allocation),
                      leaf_limit);
}

std::optional<Blocker> check_master_limit(const State& state, const Application& app, const Resource& limit) {
  return check_masters(state, app.queue, master_kind(app), false, limit);
}

std::optional<Blocker> check_user_master_limit(const State& state, const Application& app, const Resource& limit) {
  return check_masters(state, app.queue, master_kind(app), true, limit);
}

bool admits_any_master(const State& state, QueueKey leaf, const UserMasterLimits& user_limits) {
  const std::map<MasterKind, int32_t>& kinds = state.leaf(leaf).waiting_kinds;
  for (auto first = kinds.begin(), end = first; first != kinds.end(); first = end) {
    const MasterKind& master = first->first;
    end = kinds.upper_bound({master.partition, master.size, MemberKey()});
    if (check_masters(state, leaf, master, false, master_limit(state, leaf, master.partition))) continue;
    const std::optional<Resource>& limit = user_limits[master.partition];
    const auto fits_its_user = [&](const auto& kind) { return !check_masters(state, leaf, kind.first, true, *limit); };
    if (!limit || std::any_of(first, end, fits_its_user)) return true;
  }
  return false;
}

std::optional<Blocker> check_parallel_apps(const State& state, const Application& app) {
  const int32_t running = state.users[app.user].runnable_apps;
  if (const int32_t limit = state.spec().max_parallel_apps_of(state.user_names[app.user]); running >= limit) {
    return blocker::ParallelApps{{}, running, limit};
  }
  for (QueueKey queue = app.queue; queue; queue = state.queues[queue].parent) {
    const int32_t limit = state.tree[queue].max_parallel_apps;
    if (state.queues[queue].runnable_apps >= limit) {
      return blocker::ParallelApps{queue, state.queues[queue].runnable_apps, limit};
    }
  }
  return std::nullopt;
}

}  // namespace bobbin::scheduler

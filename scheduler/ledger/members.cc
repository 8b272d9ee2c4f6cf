#include "scheduler/ledger/members.h"

#include <algorithm>
#include <bit>
#include <boost/container/small_vector.hpp>
#include <utility>

#include "scheduler/model/java_hash.h"
#include "scheduler/order/app_order.h"
#include "scheduler/order/replay.h"

namespace bobbin::scheduler {
namespace {

bool only_waits(const Member& member) { return member.waiting_apps > 0 && member.active_apps == 0; }

/// For whatever may move the leaf's user limit.
LeafState& edit_users(State& state, QueueKey key) {
  end_replay(state, key);
  LeafState& leaf = state.edit_leaf(key);
  ++leaf.users_version;
  return leaf;
}

void set_member_active(State& state, QueueKey key, Member& member, bool active) {
  LeafState& leaf = edit_users(state, key);
  if (member.active == active) return;
  member.active = active;
  const int sign = active ? 1 : -1;
  leaf.active_users += sign;
  leaf.active_weight = leaf.active_users == 0 ? 0 : leaf.active_weight + (sign * static_cast<double>(member.weight));
  for (PartitionKey partition{0}; partition.index < member.charged.bound(); ++partition.index) {
    leaf.partitions.edit(partition).used_by_active_users += member.charged[partition] * sign;
  }
}

float member_share(const State& state, const Member& member, PartitionKey partition) {
  return state.calculator().ratio(member.charged[partition], state.partitions[partition].total);
}

/// Hadoop adds users' shares up as floats, in the order of a Java hash table of their names. The sum is later rounded
/// up to whole containers, so its last bit matters, and we add in the same order.
auto in_summing_order(const State& state, const LeafState& leaf) {
  const auto buckets =
      static_cast<uint32_t>(std::max<std::size_t>(16, std::bit_ceil((leaf.members.size() * 4 / 3) + 1)));
  boost::container::small_vector<std::pair<uint32_t, MemberKey>, 8> placed;
  placed.reserve(leaf.members.size());
  for (const auto& [user, member] : leaf.members) {
    placed.emplace_back(java_bucket(state.user_names[user], buckets), member);
  }
  std::sort(placed.begin(), placed.end());
  return placed;
}

}  // namespace

void join_leaf(State& state, AppKey app_key) {
  Application& app = state.apps[app_key];
  LeafState& leaf = state.edit_leaf(app.queue);
  MemberKey& member = leaf.members[app.user];
  if (!member) {
    member =
        state.members.add({.user = app.user, .weight = state.tree[app.queue].user_weight(state.user_names[app.user])});
  }
  app.member = member;
  ++state.members[member].applications;
  leaf.applications.emplace(app.id, app_key);
  for (QueueKey queue = app.queue; queue; queue = state.queues[queue].parent) ++state.queues.edit(queue).applications;
}

void leave_leaf(State& state, AppKey app_key) {
  stop_asking(state, app_key);
  Application& app = state.apps[app_key];
  LeafState& leaf = state.edit_leaf(app.queue);
  if (--state.members[app.member].applications == 0) {
    state.members.erase(app.member);
    leaf.members.erase(app.user);
  }
  app.member = {};
  leaf.applications.erase(app.id);
  for (QueueKey queue = app.queue; queue; queue = state.queues[queue].parent) --state.queues.edit(queue).applications;
}

void count_stage(State& state, const Application& app, Stage stage, int sign) {
  if (stage != Stage::kWaiting && stage != Stage::kActive) return;
  Member& member = state.members[app.member];
  LeafState& leaf = state.edit_leaf(app.queue);
  leaf.waiting_users -= only_waits(member) ? 1 : 0;
  (stage == Stage::kWaiting ? member.waiting_apps : member.active_apps) += sign;
  leaf.waiting_users += only_waits(member) ? 1 : 0;
  if (stage == Stage::kWaiting) {
    const auto kind = leaf.waiting_kinds.try_emplace(master_kind(app)).first;
    kind->second += sign;
    if (kind->second == 0) leaf.waiting_kinds.erase(kind);
    state.waiting_apps += sign;
  }
  state.users.edit(app.user).runnable_apps += sign;
  for (QueueKey queue = app.queue; queue; queue = state.queues[queue].parent) {
    state.queues.edit(queue).runnable_apps += sign;
  }
}

void forget_idle_member(State& state, const Application& app) {
  Member& member = state.members[app.member];
  if (member.waiting_apps + member.active_apps > 0) return;
  LeafState& leaf = state.edit_leaf(app.queue);
  for (PartitionKey partition{0}; member.active && partition.index < member.charged.bound(); ++partition.index) {
    leaf.partitions.edit(partition).forgotten_use += member.charged[partition];
  }
  const bool changes_limits = member.active || member.charged.bound() > 0;
  member.charged = {};
  member.used_share = {};
  if (changes_limits) set_member_active(state, app.queue, member, false);
}

void start_asking(State& state, AppKey app_key) {
  Application& app = state.apps[app_key];
  Member& member = state.members[app.member];
  if (app.asking || app.quotas.waiting || member.active_apps == 0) return;
  app.asking = true;
  if (++member.asking_apps > 1) return;
  LeafState& leaf = state.edit_leaf(app.queue);
  ++leaf.asking_users;
  set_member_active(state, app.queue, member, true);
  ++state.changes;
}

void stop_asking(State& state, AppKey app_key) {
  Application& app = state.apps[app_key];
  Member& member = state.members[app.member];
  if (!std::exchange(app.asking, false) || --member.asking_apps > 0) return;
  LeafState& leaf = state.edit_leaf(app.queue);
  --leaf.asking_users;
  set_member_active(state, app.queue, member, false);
  ++state.changes;
}

void note_member_use(State& state, const Application& app, PartitionKey partition, const Resource& change) {
  Member& member = state.members[app.member];
  LeafState& leaf = state.edit_leaf(app.queue);
  LeafPartition& sums = leaf.partitions.edit(partition);
  member.charged.edit(partition) += change;
  if (member.active) sums.used_by_active_users += change;
  const float share = member_share(state, member, partition);
  sums.used_share += share - std::exchange(member.used_share.edit(partition), share);
  ++leaf.users_version;
  update_user_loads(state, app.queue, app.member);
}

void refresh_members(State& state, QueueKey leaf_key) {
  LeafState& leaf = edit_users(state, leaf_key);
  leaf.active_weight = 0;
  for (PartitionKey partition{0}; partition.index < leaf.partitions.bound(); ++partition.index) {
    leaf.partitions.edit(partition).used_share = 0;
  }
  for (const auto& [bucket, key] : in_summing_order(state, leaf)) {
    Member& member = state.members[key];
    member.weight = state.tree[leaf_key].user_weight(state.user_names[member.user]);
    if (member.active) leaf.active_weight += member.weight;
    for (PartitionKey partition{0}; partition.index < member.used_share.bound(); ++partition.index) {
      member.used_share.edit(partition) = member_share(state, member, partition);
      leaf.partitions.edit(partition).used_share += member.used_share[partition];
    }
    update_user_loads(state, leaf_key, key);
  }
}

}  // namespace bobbin::scheduler

#include "scheduler/applications/stages.h"

#include <algorithm>
#include <limits>
#include <queue>
#include <span>
#include <vector>

#include "scheduler/ledger/ledger.h"
#include "scheduler/ledger/members.h"
#include "scheduler/limits/master_limit.h"
#include "scheduler/order/app_order.h"
#include "scheduler/order/queue_order.h"

namespace bobbin::scheduler {
namespace {

std::vector<AppKey>::const_iterator held_after(const State& state, UserKey user, uint64_t attempt_ordinal) {
  return std::ranges::upper_bound(state.users[user].held, attempt_ordinal, {},
                                  [&](AppKey app) { return state.apps[app].attempt_ordinal; });
}

void set_stage(State& state, AppKey key, Stage stage) {
  Application& app = state.apps[key];
  unrank_application(state, key);
  count_stage(state, app, app.stage, -1);
  const Stage before = std::exchange(app.stage, stage);
  count_stage(state, app, stage, 1);
  if (before == Stage::kHeld) std::erase(state.users.edit(app.user).held, key);
  if (stage == Stage::kHeld)
    state.users.edit(app.user).held.insert(held_after(state, app.user, app.attempt_ordinal), key);
  if (before == Stage::kActive) book(state, key, app.master_partition, master_usage(app.master_size, -1));
  if (stage == Stage::kActive) book(state, key, app.master_partition, master_usage(app.master_size, 1));
  rank_application(state, key);
  rank_path(state, app.queue);
}

/// The held applications of a leaf, or else of a user, read from the oldest on.
struct HeldList {
  QueueKey leaf;
  UserKey user;
  /// The one that it has got to.
  AppRank at;

  /// False at the end.
  bool advance(const State& state) {
    if (leaf) {
      const auto next = state.leaf(leaf).held.after(at);
      if (next == state.leaf(leaf).held.end()) return false;
      at = *next;
      return true;
    }
    const auto next = held_after(state, user, at.attempt_ordinal);
    if (next == state.users[user].held.end()) return false;
    at = *stage_rank(state, *next);
    return true;
  }
  /// Whether the limit also holds back all the rest.
  bool ends_at(const Blocker& limit) const { return bool{std::get<blocker::ParallelApps>(limit).queue} == bool{leaf}; }
};

void list_leaves_with_room(const State& state, QueueKey key, std::vector<HeldList>& lists) {
  const Queue& queue = state.tree[key];
  if (state.queues[key].runnable_apps >= queue.max_parallel_apps) return;
  for (const QueueKey child : queue.children) list_leaves_with_room(state, child, lists);
  if (queue.is_leaf()) lists.push_back({.leaf = key});
}

void wake_oldest(State& state, std::span<const HeldList> lists, std::size_t most) {
  const auto goes_later = [](const HeldList& left, const HeldList& right) { return right.at < left.at; };
  std::priority_queue<HeldList, std::vector<HeldList>, decltype(goes_later)> oldest(goes_later);
  for (HeldList list : lists) {
    if (list.advance(state)) oldest.push(list);
  }
  while (most > 0 && !oldest.empty()) {
    HeldList list = oldest.top();
    oldest.pop();
    const Application& app = state.apps[list.at.app];
    const std::optional<Blocker> limit = check_parallel_apps(state, app);
    if (app.stage == Stage::kHeld && !app.quotas.waiting && !limit) {
      enter_leaf(state, list.at.app, false);
      --most;
    }
    if (!(limit && list.ends_at(*limit)) && list.advance(state)) oldest.push(list);
  }
}

}  // namespace

void enter_leaf(State& state, AppKey app, bool held) {
  set_stage(state, app, held ? Stage::kHeld : Stage::kWaiting);
  if (!held && state.calculator().any_positive(state.partitions.cluster_total)) {
    activate_masters(state, state.apps[app].queue);
  }
}

void enter_leaf_active(State& state, AppKey app) { set_stage(state, app, Stage::kActive); }

void exit_leaf(State& state, AppKey app) {
  set_stage(state, app, Stage::kNoAttempt);
  forget_idle_member(state, state.apps[app]);
  activate_masters(state, state.apps[app].queue);
}

void hold_back(State& state, AppKey app) {
  set_stage(state, app, Stage::kHeld);
  activate_masters(state, state.apps[app].queue);
  wake_held_after_exit(state, state.apps[app]);
}

void activate_masters(State& state, QueueKey leaf_key) {
  LeafState& leaf = state.edit_leaf(leaf_key);
  for (const QueueCapacity& capacity : state.tree[leaf_key].capacities.rows()) {
    leaf.partitions.edit(capacity.partition).master_limit = master_limit(state, leaf_key, capacity.partition);
  }
  // Hadoop computes the limit per user once a round, so the first user's weight holds for those after.
  UserMasterLimits user_limits;
  if (!admits_any_master(state, leaf_key, user_limits)) return;
  for (auto next = leaf.waiting.begin(); next != leaf.waiting.end();) {
    const AppRank waiting = *next++;
    const Application& app = state.apps[waiting.app];
    const Resource limit = master_limit(state, leaf_key, app.master_partition);
    if (check_master_limit(state, app, limit)) continue;
    std::optional<Resource>& user_limit = user_limits.edit(app.master_partition);
    const bool is_first = !user_limit;
    if (is_first) {
      user_limit = user_master_limit(state, leaf_key, app.master_partition, limit, state.members[app.member].weight);
    }
    const bool admitted = !check_user_master_limit(state, app, *user_limit);
    if (admitted) {
      set_stage(state, waiting.app, Stage::kActive);
      next = leaf.waiting.after(waiting);
    }
    if ((is_first || admitted) && !admits_any_master(state, leaf_key, user_limits)) return;
  }
}

void wake_held_after_exit(State& state, const Application& ended) {
  QueueKey highest_freed;
  for (QueueKey queue = ended.queue; queue; queue = state.queues[queue].parent) {
    if (state.queues[queue].runnable_apps == state.tree[queue].max_parallel_apps - 1) highest_freed = queue;
  }
  std::vector<HeldList> lists;
  if (highest_freed) list_leaves_with_room(state, highest_freed, lists);
  if (state.users[ended.user].runnable_apps == state.spec().max_parallel_apps_of(state.user_names[ended.user]) - 1) {
    lists.push_back({.user = ended.user});
  }
  // Hadoop starts at most one for each list.
  wake_oldest(state, lists, lists.size());
}

void wake_all_held(State& state) {
  std::vector<HeldList> lists;
  list_leaves_with_room(state, QueueTree::root(), lists);
  wake_oldest(state, lists, std::numeric_limits<std::size_t>::max());
}

}  // namespace bobbin::scheduler

#include "scheduler/cluster/queue_changes.h"

#include <utility>
#include <vector>

#include "scheduler/applications/stages.h"
#include "scheduler/ledger/members.h"
#include "scheduler/limits/queue_limit.h"
#include "scheduler/limits/user_limit.h"
#include "scheduler/model/text.h"
#include "scheduler/nodes/node_room.h"
#include "scheduler/order/app_order.h"
#include "scheduler/order/queue_order.h"
#include "scheduler/order/replay.h"
#include "scheduler/quotas/accounts.h"
#include "scheduler/quotas/review.h"

namespace bobbin::scheduler {
namespace {

class RunningLoad final : public QueueLoad {
 public:
  explicit RunningLoad(const State& state) : state_(state) {}

  int applications(QueueKey queue) const override { return state_.queues[queue].applications; }
  std::optional<ApplicationId> oldest_application(QueueKey leaf) const override {
    const auto& applications = state_.leaf(leaf).applications;
    return applications.empty() ? std::nullopt : std::optional(applications.begin()->first);
  }

 private:
  const State& state_;
};

void refresh_leaf(State& state, QueueKey leaf) {
  refresh_members(state, leaf);
  activate_masters(state, leaf);
  if (!state.leaf(leaf).active.empty()) {
    const Lane lane{kDefaultPartition};
    note_user_limit(state, leaf, lane, base_user_limit(state, leaf, lane));
  }
}

/// Passes `limit` down the default partition, and has each leaf take in its new capacities.
void refresh_subtree(State& state, QueueKey key, const Resource& limit) {
  const Queue& queue = state.tree[key];
  if (queue.is_leaf()) {
    end_replay(state, key);
    state.edit_leaf(key).stored_limit = limit_to_remember(state, key, limit);
    refresh_leaf(state, key);
    return;
  }
  const Resource room = room_for_children(state, key, kDefaultPartition, limit);
  for (const QueueKey child : queue.children) {
    refresh_subtree(state, child, limit_for_child(state, child, kDefaultPartition, room));
  }
}

void rank_subtree(State& state, QueueKey key) {
  if (state.queues[key].applications == 0) return;
  for (const QueueKey child : state.tree[key].children) rank_subtree(state, child);
  for (const Lane lane : state.lanes) rank_queue(state, key, lane);
}

/// Hadoop starts over from the whole cluster at the queue where a change happened, whatever lies above it.
void refresh_from(State& state, QueueKey top) {
  refresh_subtree(state, top, state.partitions.cluster_total);
  rank_subtree(state, top);
  rank_path(state, top);
  ++state.changes;
}

/// Gives each queue of the tree its running side, and builds the rankings anew. Keys that the tree dropped are cleared.
/// Replays must have ended before the tree changed.
void relink_queues(State& state) {
  state.queues.edit({static_cast<uint32_t>(state.tree.bound() - 1)});
  for (QueueKey key{0}; key.index < state.tree.bound(); ++key.index) {
    QueueRuntime& queue = state.queues.edit(key);
    if (!state.tree.contains(key)) {
      queue = {};
      continue;
    }
    queue.parent = state.tree[key].parent;
    queue.lanes = {};
  }
  for (const QueueKey key : state.tree.keys()) order_children(state, key);
  rank_subtree(state, QueueTree::root());
  ++state.changes;
}

/// Where the capacities are recomputed from when `parent` gains or loses a child.
QueueKey scope_of_change(const State& state, QueueKey parent) {
  return state.spec().legacy_queue_mode || parent == QueueTree::root() ? parent : state.tree[parent].parent;
}

}  // namespace

void adopt_tree(State& state) {
  note_labels_changed(state);
  note_cluster_resized(state);
}

Result<QueueTree, Problems> reload_queues(State& state, std::shared_ptr<const SchedulerSpec> spec) {
  Partitions partitions = state.partitions;
  auto tree = state.tree.reload(std::move(spec), partitions, RunningLoad(state));
  if (!tree) return tree.error();
  if (Problems problems = check_placement(tree->spec().placement, *tree); has_errors(problems)) return problems;
  end_all_replays(state);
  state.partitions = std::move(partitions);
  std::swap(state.tree, *tree);

  for (const AppKey app : state.apps.keys()) {
    revert_fair_share(state, app);
    rank_application(state, app);
  }
  state.node_indexes = {};
  for (const NodeKey node : state.nodes.keys()) note_room(state, node);
  relink_queues(state);
  reopen_quota_accounts(state);
  review_quotas(state);
  refresh_from(state, QueueTree::root());
  wake_all_held(state);
  return tree;
}

Result<QueueKey> open_queue(State& state, const Placement& placement) {
  const FoundQueue found = state.tree.find(placement.queue);
  if (found.key) return found.key;
  if (found.ambiguous) {
    return Error{ErrorCode::kRefused, "Several queues are named " + quote(placement.queue) + ". Use the full path."};
  }
  auto leaf = state.tree.create_leaf(placement.queue, state.partitions);
  if (!leaf) return leaf;
  QueueKey top = *leaf;
  while (top != QueueTree::root() && !state.queues[top].parent) {
    top = state.queues.edit(top).parent = state.tree[top].parent;
    order_children(state, top);
  }
  refresh_from(state, scope_of_change(state, top));
  return leaf;
}

void note_cluster_resized(State& state) {
  state.capacities_are_stale = true;
  if (state.waiting_apps > 0) refresh_stale_capacities(state);
}

void refresh_stale_capacities(State& state) {
  if (!std::exchange(state.capacities_are_stale, false)) return;
  state.tree.update_capacities(state.partitions);
  // Hadoop hears of each such change twice, and the second time its master limits know of users who only wait.
  if (state.waiting_apps > 0) refresh_subtree(state, QueueTree::root(), state.partitions.cluster_total);
  refresh_from(state, QueueTree::root());
}

void note_labels_changed(State& state) {
  end_all_replays(state);
  state.lanes.clear();
  for (const bool borrowing : {false, true}) {
    for (PartitionKey key{0}; key.index < state.partitions.size(); ++key.index) {
      const Partition& partition = state.partitions[key];
      if (partition.exists && !(borrowing && partition.exclusive)) state.lanes.push_back({key, borrowing});
    }
  }
  relink_queues(state);
}

void note_application_left(State& state, QueueKey leaf) {
  const bool detached = state.tree[leaf].detached;
  if (detached) end_all_replays(state);
  state.tree.finish_draining(leaf, RunningLoad(state));
  if (detached) relink_queues(state);
}

void expire_idle_queues(State& state) {
  end_all_replays(state);
  std::vector<QueueKey> parents;
  for (const QueueKey removed : state.tree.expire_idle_queues(state.partitions, RunningLoad(state))) {
    parents.push_back(state.queues[removed].parent);
  }
  if (parents.empty()) return;
  relink_queues(state);
  std::ranges::sort(parents);
  parents.erase(std::unique(parents.begin(), parents.end()), parents.end());
  for (const QueueKey parent : parents) {
    if (state.tree.contains(parent)) refresh_from(state, scope_of_change(state, parent));
  }
}

void rebalance_managed_queues(State& state) {
  end_all_replays(state);
  if (state.tree.rebalance_managed_queues(state.partitions, RunningLoad(state))) relink_queues(state);
}

}  // namespace bobbin::scheduler

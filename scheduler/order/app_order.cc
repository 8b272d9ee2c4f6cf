#include "scheduler/order/app_order.h"

#include <cmath>
#include <vector>

#include "scheduler/limits/user_limit.h"
#include "scheduler/order/replay.h"

namespace bobbin::scheduler {
namespace {

/// With size-based weights, what an application uses counts for less the more it wants in all.
double fair_weight(const Queue& queue, const FairShare& share) {
  const auto used = static_cast<double>(share.allocated_mb);
  if (!queue.size_based_weight || share.allocated_mb == 0) return used;
  return used / (std::log1p(static_cast<double>(share.allocated_mb + share.pending_mb)) / std::log(2.0));
}

Ranking<AppRank>& stage_ranking(LeafState& leaf, Stage stage) {
  if (stage == Stage::kHeld) return leaf.held;
  return stage == Stage::kWaiting ? leaf.waiting : leaf.active;
}

/// With fewer applications, an offer is quicker to look at each than `UserLines` is to keep.
constexpr int kCrowd = 12;

void set_demand_entry(State& state, Application& app, PartitionKey partition, const std::optional<AppRank>& rank) {
  LeafState& leaf = state.edit_leaf(app.queue);
  LeafPartition& here = leaf.partitions.edit(partition);
  std::optional<AppRank>& entry = app.demand_entries.edit(partition);
  if (entry == rank) return;
  const bool has_lines = leaf.crowded && !here.lines.empty();
  if (has_lines) here.lines.move(app.member, entry, rank, user_load(state, app.member, partition));
  here.demand.update(entry, rank);
  if (has_lines || here.demand.size() < kCrowd) return;
  leaf.crowded = true;
  for (const AppRank& listed : here.demand) {
    const MemberKey member = state.apps[listed.app].member;
    here.lines.move(member, std::nullopt, listed, user_load(state, member, partition));
  }
}

void set_entries(State& state, AppKey key, const std::optional<AppRank>& rank) {
  Application& app = state.apps[key];
  LeafState& leaf = state.edit_leaf(app.queue);
  end_replay(state, app.queue);
  stage_ranking(leaf, app.stage).update(app.stage_entry, rank);
  for (PartitionKey partition{0}; partition.index < app.usage.bound(); ++partition.index) {
    const bool wanted = rank && app.stage == Stage::kActive && app.usage[partition].pending_containers > 0;
    if (wanted && !app.demand_entries[partition]) {
      for (LaneKey lane{0}; lane.index < leaf.user_limits.bound(); ++lane.index) {
        leaf.user_limits.edit(lane).blocks_everyone = false;
      }
    }
    set_demand_entry(state, app, partition, wanted ? rank : std::nullopt);
  }
  ++state.changes;
}

}  // namespace

std::optional<AppRank> stage_rank(const State& state, AppKey key) {
  const Application& app = state.apps[key];
  const Queue& queue = state.tree[app.queue];
  if (app.stage == Stage::kNoAttempt) return std::nullopt;
  if (app.stage == Stage::kHeld) return AppRank{0, app.attempt_ordinal, app.id, key};
  if (app.stage == Stage::kActive && queue.app_order == AppOrder::kFair) {
    return AppRank{fair_weight(queue, app.fair_share), app.attempt_ordinal, app.id, key};
  }
  return AppRank{-static_cast<double>(app.priority), 0, app.id, key};
}

std::optional<AppRank> demand_rank(const State& state, AppKey key, PartitionKey partition) {
  const Application& app = state.apps[key];
  if (app.stage != Stage::kActive || app.usage[partition].pending_containers == 0) return std::nullopt;
  return stage_rank(state, key);
}

void rank_application(State& state, AppKey app) { set_entries(state, app, stage_rank(state, app)); }

void unrank_application(State& state, AppKey app) {
  revert_fair_share(state, app);
  set_entries(state, app, std::nullopt);
}

void follow_fair_share(State& state, AppKey key, bool marks) {
  Application& app = state.apps[key];
  if (app.stage != Stage::kActive || state.tree[app.queue].app_order != AppOrder::kFair) return;
  if (!app.settled_fair_share) {
    if (!marks) return;
    app.settled_fair_share = app.fair_share;
    state.edit_leaf(app.queue).unsettled.push_back(key);
  }
  const Usage usage = app.total_usage();
  app.fair_share = {usage.allocated().memory_mb(), usage.pending.memory_mb()};
  rank_application(state, key);
}

void update_user_loads(State& state, QueueKey leaf_key, MemberKey member) {
  LeafState& leaf = state.edit_leaf(leaf_key);
  for (PartitionKey partition{0}; leaf.crowded && partition.index < leaf.partitions.bound(); ++partition.index) {
    leaf.partitions.edit(partition).lines.set_load(member, user_load(state, member, partition));
  }
}

void settle_fair_shares(State& state, QueueKey leaf) {
  std::vector<AppKey>& unsettled = state.edit_leaf(leaf).unsettled;
  for (const AppKey app : unsettled) state.apps[app].settled_fair_share.reset();
  unsettled.clear();
}

void revert_fair_share(State& state, AppKey key) {
  Application& app = state.apps[key];
  if (!app.settled_fair_share) return;
  app.fair_share = *app.settled_fair_share;
  app.settled_fair_share.reset();
  std::erase(state.edit_leaf(app.queue).unsettled, key);
}

}  // namespace bobbin::scheduler

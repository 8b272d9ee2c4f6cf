#include "scheduler/report/usage_report.h"

#include <algorithm>
#include <cmath>

#include "scheduler/limits/master_limit.h"
#include "scheduler/limits/user_limit.h"

namespace bobbin::scheduler {
namespace {

UserUsage report_user(const State& state, QueueKey leaf, const Member& member) {
  UserUsage user{state.user_names[member.user], member.weight, member.active, member.active_apps, member.waiting_apps};
  for (PartitionKey partition{0}; partition.index < std::max(member.usage.bound(), 1U); ++partition.index) {
    if (partition != kDefaultPartition && member.usage[partition] == Usage()) continue;
    const Resource& leaf_limit = state.leaf(leaf).partitions[partition].master_limit;
    user.partitions.push_back({partition, member.usage[partition], user_limit(state, leaf, {partition}, member),
                               user_master_limit(state, leaf, partition, leaf_limit, member.weight)});
  }
  return user;
}

float finite_percent(float fraction) { return std::isfinite(fraction) ? fraction * 100 : 0; }

}  // namespace

QueueUsage report_queue(const State& state, QueueKey key) {
  const Queue& queue = state.tree[key];
  const QueueRuntime& runtime = state.queues[key];
  const LeafState& leaf = runtime.leaf;
  QueueUsage report{.applications = runtime.applications,
                    .active_apps = leaf.active.size(),
                    .waiting_apps = leaf.waiting.size(),
                    .held_apps = leaf.held.size()};
  for (PartitionKey partition{0}; partition.index < state.partitions.size(); ++partition.index) {
    const Usage& usage = runtime.usage[partition];
    const bool booked = std::ranges::count(runtime.booked, partition) > 0;
    if (partition != kDefaultPartition && !queue.capacities.contains(partition) && !booked) continue;
    PartitionUsage& row = report.partitions.emplace_back(PartitionUsage{
        partition, usage, used_capacity(state, key, partition), absolute_used_capacity(state, key, partition)});
    row.booked = booked;
    if (!queue.is_leaf()) continue;
    row.master_limit = leaf.partitions[partition].master_limit;
    row.user_master_limit = user_master_limit(state, key, partition, row.master_limit, 1);
  }
  for (const auto& [user, member] : leaf.members)
    report.users.push_back(report_user(state, key, state.members[member]));
  std::ranges::sort(report.users, {}, &UserUsage::name);
  return report;
}

AppShares report_shares(const State& state, AppKey key) {
  const Application& app = state.apps[key];
  const Calculator& calculator = state.calculator();
  const Resource allocated = app.total_usage().allocated();
  const Resource& guarantee = state.tree[app.queue].capacity(app.master_partition).effective_min;
  const Resource& cluster = state.partitions.cluster_total;
  return {finite_percent(calculator.divide(state.partitions[app.master_partition].total, allocated, guarantee)),
          finite_percent(calculator.divide(cluster, allocated, cluster))};
}

}  // namespace bobbin::scheduler

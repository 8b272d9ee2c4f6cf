#include "scheduler/preemption/standings.h"

#include <algorithm>
#include <map>
#include <utility>

#include "scheduler/limits/user_limit.h"
#include "scheduler/quotas/quota_rules.h"

namespace bobbin::scheduler::preemption {
namespace {

/// A queue without a maximum in a non-exclusive partition may fill it. One with a maximum may borrow beyond that, but
/// does not get to keep it (YARN-9515).
Resource ceiling_of(const State& state, QueueKey queue, PartitionKey partition) {
  const QueueCapacity& capacity = state.tree[queue].capacity(partition);
  if (!capacity.effective_max.is_zero()) return capacity.effective_max;
  const Partition& nodes = state.partitions[partition];
  return nodes.exclusive ? scale_down(nodes.total, capacity.absolute_maximum) : nodes.total;
}

bool any_above_ceiling(const State& state, QueueKey queue, PartitionKey partition) {
  const Resource& used = state.usage(queue, partition).used;
  if (used.is_zero()) return false;
  return !state.calculator().fits(used, ceiling_of(state, queue, partition)) ||
         std::ranges::any_of(state.tree[queue].children,
                             [&](QueueKey child) { return any_above_ceiling(state, child, partition); });
}

void count_leaf_demand(const State& state, PartitionKey partition, QuotaBudget& quotas, Standing& row) {
  struct Demand {
    Resource all;
    Resource unreserved;
  };
  std::map<MemberKey, Demand> demands;
  for (const AppRank& entry : state.leaf(row.queue).partitions[partition].demand) {
    const Application& app = state.apps[entry.app];
    const Resource pending = quotas.take_pending(app, partition);
    Demand& demand = demands[app.member];
    demand.all += pending;
    demand.unreserved += max_each(pending - app.usage[partition].reserved, {});
  }
  if (demands.empty()) return;
  const Resource base_limit = base_user_limit(state, row.queue, {partition});
  for (const auto& [key, demand] : demands) {
    const Member& member = state.members[key];
    const Resource limit = weighted_user_limit(state, base_limit, member);
    const Resource headroom = max_each(limit - member.charged[partition], {});
    row.wanted += min_each(demand.all, headroom);
    row.wanted_unreserved += min_each(demand.unreserved, headroom);
  }
}

/// Returns the position of the queue's row.
std::size_t add_rows(const State& state, QueueKey key, QuotaBudget& quotas, Standings& standings) {
  const PartitionKey partition = standings.partition;
  const Queue& queue = state.tree[key];
  const std::size_t place = standings.rows.size();
  standings.rows.emplace_back();
  standings.places.edit(key) = place + 1;

  Standing row{.queue = key,
               .guarantee = guarantee_of(state, key, partition),
               .ceiling = ceiling_of(state, key, partition),
               .used = state.usage(key, partition).used};
  Resource exposed_below;
  for (const QueueKey child : queue.children) {
    const Usage& usage = state.usage(child, partition);
    if (usage.used.is_zero() && usage.pending.is_zero()) continue;
    row.children.push_back(add_rows(state, child, quotas, standings));
    const Standing& below = standings.rows[row.children.back()];
    row.wanted += below.wanted;
    row.wanted_unreserved += below.wanted_unreserved;
    exposed_below += below.exposed;
  }

  const Resource& total = state.partitions[partition].total;
  const Resource excess = state.calculator().max(total, row.used - row.guarantee, {});
  if (queue.is_leaf()) {
    count_leaf_demand(state, partition, quotas, row);
    (queue.preemption_disabled ? row.shielded : row.exposed) = excess;
  } else {
    row.exposed = state.calculator().min(total, exposed_below, excess);
    if (state.calculator().compare(total, exposed_below, excess) < 0) row.shielded = excess - exposed_below;
  }
  standings.rows[place] = std::move(row);
  return place;
}

}  // namespace

bool is_contested(const State& state, PartitionKey partition) {
  const QueueKey root = QueueTree::root();
  const Usage& usage = state.usage(root, partition);
  if (usage.used.is_zero()) return false;
  // Only the root's guarantee is ever divided, and a label may give the root none.
  return !usage.pending.is_zero() || !state.calculator().fits(usage.used, guarantee_of(state, root, partition)) ||
         any_above_ceiling(state, root, partition);
}

Standings survey(const State& state, PartitionKey partition) {
  Standings standings{.partition = partition};
  QuotaBudget quotas(state);
  add_rows(state, QueueTree::root(), quotas, standings);
  return standings;
}

Resource guarantee_of(const State& state, QueueKey queue, PartitionKey partition) {
  const QueueCapacity& capacity = state.tree[queue].capacity(partition);
  if (!capacity.effective_min.is_zero()) return capacity.effective_min;
  return scale_down(state.partitions[partition].total, capacity.absolute_capacity);
}

int32_t sibling_priority(const State& state, QueueKey queue) {
  const Queue& child = state.tree[queue];
  return state.tree[child.parent].child_order == ChildOrder::kPriorityUtilization ? child.priority : 0;
}

}  // namespace bobbin::scheduler::preemption

// In a busy leaf, applications give up workers to those of higher priority, and users above their limit to those below.

#include <map>
#include <utility>
#include <vector>

#include "scheduler/preemption/claims.h"
#include "scheduler/preemption/round.h"
#include "scheduler/report/usage_report.h"

namespace bobbin::scheduler::preemption {
namespace {

bool has_rivalry(const State& state, QueueKey key, PartitionKey partition) {
  const Queue& queue = state.tree[key];
  const LeafState& leaf = state.leaf(key);
  const Usage& usage = state.usage(key, partition);
  if (queue.intra_queue_preemption_disabled || usage.pending.is_zero()) return false;
  return leaf.active.size() + leaf.waiting.size() > 1 &&
         used_capacity(state, key, partition) >= state.spec().preemption.intra_queue.minimum_threshold;
}

/// As in Hadoop, what the leaf has lost already is credited to each debtor, whoever lost it.
void credit_losses(const Round& round, QueueKey leaf, PartitionKey partition, LeafDebts& debts) {
  for (const Loss& loss : round.losses(leaf)) {
    if (loss.partition != partition) continue;
    for (LeafDebts::Debtor& debtor : debts.debtors) credit_unless_it_settles(round.state, loss, debtor.owed);
  }
}

/// The debts are pooled: the first debtor pays all that it can, whatever its own part is.
void collect_within_leaf(Round& round, PartitionKey partition, const LeafDebts& debts) {
  const State& state = round.state;
  const PreemptionSpec::IntraQueue& spec = state.spec().preemption.intra_queue;
  const bool limits_first = spec.order == PreemptionSpec::IntraQueueOrder::kUserLimitFirst;
  Resource owed;
  for (const LeafDebts::Debtor& debtor : debts.debtors) owed += debtor.owed;

  std::map<MemberKey, Resource> kept;
  for (const LeafDebts::Debtor& debtor : debts.debtors) {
    const Application& app = state.apps[debtor.app];
    Resource& used = kept.try_emplace(app.member, state.members[app.member].usage[partition].used).first->second;
    for (const ContainerKey key : expendable_first(round, app)) {
      if (owed.is_zero()) return;
      const Container& container = state.containers[key];
      if (container.is_master || state.nodes[container.node].partition != partition) continue;
      if (limits_first && state.compare(used - container.size, debts.user_limits.at(app.member)) <= 0) break;
      if (!round.charge(owed, container.size, spec.conservative_drf)) continue;
      round.take_container(key, Ground::kWithinQueue);
      used -= container.size;
    }
  }
}

}  // namespace

void choose_within_queues(Round& round) {
  // Every leaf is weighed against the same budget.
  std::vector<std::pair<PartitionKey, LeafDebts>> cases;
  for (const Standings& standings : round.partitions) {
    for (const QueueKey leaf : standings.unsatisfied) {
      if (!has_rivalry(round.state, leaf, standings.partition)) continue;
      cases.emplace_back(standings.partition, weigh_claims(round, *standings.find(leaf), standings.partition));
      credit_losses(round, leaf, standings.partition, cases.back().second);
    }
  }
  for (const auto& [partition, debts] : cases) collect_within_leaf(round, partition, debts);
}

}  // namespace bobbin::scheduler::preemption

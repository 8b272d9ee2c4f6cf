#include "scheduler/preemption/choice.h"

#include <algorithm>
#include <utility>

#include "scheduler/preemption/round.h"
#include "scheduler/preemption/standings.h"

namespace bobbin::scheduler {

PreemptionChoice choose_victims(const State& state, Time now) {
  std::vector<preemption::Standings> contested;
  bool any_reserved = false;
  for (PartitionKey partition{0}; partition.index < state.partitions.size(); ++partition.index) {
    if (!preemption::is_contested(state, partition)) continue;
    contested.push_back(preemption::survey(state, partition));
    any_reserved |= state.usage(QueueTree::root(), partition).reservations > 0;
  }
  if (contested.empty()) return {};

  const PreemptionSpec& spec = state.spec().preemption;
  preemption::Round round(state, std::move(contested));
  if (spec.queue_priority.enabled && any_reserved) choose_for_queue_priority(round, now);
  if (spec.select_for_reserved_containers && any_reserved) choose_for_reservations(round);
  choose_between_queues(round, Ground::kGuarantee);
  if (spec.balance_after_satisfied) choose_between_queues(round, Ground::kBalance);
  if (spec.intra_queue.enabled) choose_within_queues(round);
  return std::move(round.choice);
}

}  // namespace bobbin::scheduler

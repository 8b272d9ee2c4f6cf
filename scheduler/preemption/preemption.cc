#include "scheduler/preemption/preemption.h"

#include <algorithm>

#include "scheduler/containers/containers.h"
#include "scheduler/containers/reservations.h"
#include "scheduler/preemption/choice.h"

namespace bobbin::scheduler {
namespace {

Duration wait_before_kill(const PreemptionSpec& spec, Ground ground) {
  const bool has_its_own = ground == Ground::kBalance && spec.balance_max_wait_before_kill > Duration::zero();
  return has_its_own ? spec.balance_max_wait_before_kill : spec.max_wait_before_kill;
}

/// No container is preempted in the round that first warns of it, even with no wait.
void warn_or_preempt(State& state, const Victim& victim, Time now) {
  const Container& container = state.containers[victim.container];
  if (container.killable) return;
  const Duration wait = wait_before_kill(state.spec().preemption, victim.ground);
  const auto [entry, is_new] = state.preemption.warned.try_emplace(container.id, now, wait);
  PreemptionMemory::Warning& warning = entry->second;
  if (is_new || now - warning.first_given < wait) {
    warning.wait = std::max(warning.wait, wait);
    state.events.push_back({Event::Kind::kPreemptionWarning, victim.container});
    return;
  }
  state.preemption.warned.erase(entry);
  preempt(state, victim.container);
}

/// A warning holds for twice its wait, so that a container that is spared for a round does not start afresh.
void forget_old_warnings(PreemptionMemory& memory, Time now) {
  std::erase_if(memory.warned, [&](const auto& entry) {
    const PreemptionMemory::Warning& warning = entry.second;
    return now - warning.first_given - warning.wait > warning.wait;
  });
}

/// For when lazy preemption has been switched off.
void reprieve_killable(State& state) {
  for (PartitionKey partition{0}; partition.index < state.partitions.size(); ++partition.index) {
    if (state.queues[QueueTree::root()].killable[partition].is_zero()) continue;
    for (const ContainerKey key : state.containers.keys()) {
      if (state.containers[key].killable) set_killable(state, key, false);
    }
  }
}

}  // namespace

void run_preemption(State& state, Time now) {
  const PreemptionSpec& spec = state.spec().preemption;
  if (!spec.lazy) reprieve_killable(state);
  if (!spec.observe_only) {
    const PreemptionChoice choice = choose_victims(state, now);
    for (const ReservationMove& move : choice.moves) move_reservation(state, move.from, move.to);
    for (const NodeKey node : choice.unreserved) cancel_reservation(state, node);
    for (const Victim& victim : choice.victims) warn_or_preempt(state, victim, now);
  }
  forget_old_warnings(state.preemption, now);
}

}  // namespace bobbin::scheduler

#pragma once

#include "scheduler/model/resource.h"
#include "scheduler/preemption/standings.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler::preemption {

struct DivisionRules {
  /// Reserved containers count as wanted as well as used, and what is owed is due in full, with no allowance for
  /// containers that end by themselves.
  bool for_reservations = false;
  /// A leaf may deserve more than both its guarantee and what it holds.
  bool beyond_guarantees = false;
};

/// Divides the partition down the tree, and sets what each queue deserves and what each leaf owes. Each family's debts
/// are scaled down to `budget`.
void divide(const State& state, DivisionRules rules, const Resource& budget, Standings& standings);

}  // namespace bobbin::scheduler::preemption

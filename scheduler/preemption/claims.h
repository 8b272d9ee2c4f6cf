#pragma once

#include <map>
#include <vector>

#include "scheduler/preemption/round.h"

namespace bobbin::scheduler::preemption {

/// What the applications of one leaf owe each other in one partition.
struct LeafDebts {
  struct Debtor {
    AppKey app;
    Resource owed;
  };

  /// The weakest claim first.
  std::vector<Debtor> debtors;
  /// Each user's limit, counted among all the leaf's users and not only those who ask for more.
  std::map<MemberKey, Resource> user_limits;
};

/// Deals out what the leaf holds to its applications afresh, best claim first, and sets those that would gain against
/// those that would lose.
LeafDebts weigh_claims(const Round& round, const Standing& leaf, PartitionKey partition);

}  // namespace bobbin::scheduler::preemption

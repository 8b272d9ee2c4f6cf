#pragma once

#include "scheduler/allocation/proposal.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// Takes an offer down the tree, to the first request that can use it. Changes nothing: `commit` applies the answer.
void propose(const State& state, const Offer& offer, Walk walk, Proposal& proposal);

}  // namespace bobbin::scheduler

#pragma once

#include "scheduler/allocation/proposal.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// Whether the queue would refuse the offer as its `Replay` says, when its parent has `left`.
bool would_replay(const State& state, const Replay& replay, const Offer& offer, const Resource& left);

/// Notes the proposal in the replays that it passed, and starts one for each queue that refused it.
void commit_refusals(State& state, const Proposal& proposal, int64_t rounds);

}  // namespace bobbin::scheduler

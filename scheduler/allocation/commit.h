#pragma once

#include <cstdint>

#include "scheduler/allocation/proposal.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// Applies a proposal to the state that it was made for. A rejected one may stand for several identical `rounds`.
void commit(State& state, const Proposal& proposal, Time now, int64_t rounds = 1);

/// Turns the reservation on the grant's node into its container.
void commit_reserved(State& state, const Grant& grant, Time now);

}  // namespace bobbin::scheduler

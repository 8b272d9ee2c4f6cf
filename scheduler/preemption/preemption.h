#pragma once

#include "scheduler/model/time.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// One round of the preemption monitor: chooses victims, warns their masters, and preempts those that were warned long
/// enough ago. The capacities must be up to date.
void run_preemption(State& state, Time now);

}  // namespace bobbin::scheduler

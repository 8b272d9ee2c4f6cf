#pragma once

#include "rm/core/cluster.h"

namespace bobbin::core {

/// Works out all that follows from the changes so far: acts on the scheduler's decisions, ends the attempts whose
/// masters are gone, places what can be placed at once, and trims the history.
void settle(Cluster& cluster, Time now);

/// Acts on every timer that is due, and settles.
void run_timers(Cluster& cluster, Time now);
/// `Time::max()` if no timer runs.
Time next_deadline(const Cluster& cluster);

}  // namespace bobbin::core

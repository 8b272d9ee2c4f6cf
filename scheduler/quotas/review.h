#pragma once

#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// Acts on what has changed in the quotas' accounts, so that an application at quota holds nobody else up. One that
/// comes to wait stops making its user active and, if it holds nothing, gives back its share of the master limit and of
/// `max-parallel-apps`. One that stops waiting takes those up again. Call it before any offer.
void review_quotas(State& state);

}  // namespace bobbin::scheduler

#pragma once

#include <optional>
#include <string>

#include "scheduler/model/blocker.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// Why the application's first outstanding request is not granted, by the rules that placing uses. Empty if it wants
/// nothing.
std::optional<Blocker> why_waiting(const State& state, AppKey app);

/// For people: the cause, the numbers compared and, where there is one, the key to change.
std::string describe(const State& state, AppKey app, const Blocker& blocker);
/// The same without its opening words, for the application as if it were in `leaf`.
std::string describe_cause(const State& state, AppKey app, const Blocker& blocker, QueueKey leaf);

}  // namespace bobbin::scheduler

#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "scheduler/model/blocker.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// What the nodes of a partition answer to a size. Good until the state changes.
using NodeSurveys = std::map<std::pair<PartitionKey, Resource>, Blocker>;

/// Why the application's first outstanding request is not granted, by the rules that placing uses. Empty if it wants
/// nothing.
std::optional<Blocker> why_waiting(const State& state, AppKey app);
/// For many applications in a row, which then share their passes over the nodes.
std::optional<Blocker> why_waiting(const State& state, AppKey app, NodeSurveys& surveys);

/// For people: the cause, the numbers compared and, where there is one, the key to change.
std::string describe(const State& state, AppKey app, const Blocker& blocker);
/// The same without its opening words, for the application as if it were in `leaf`.
std::string describe_cause(const State& state, AppKey app, const Blocker& blocker, QueueKey leaf);

}  // namespace bobbin::scheduler

#pragma once

#include <optional>

#include "scheduler/model/blocker.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// `maximum-am-resource-percent` of the guarantee, or in the default partition of the remembered limit if that is more.
Resource master_limit(const State& state, QueueKey leaf, PartitionKey partition);
/// One user's part of `leaf_limit`.
Resource user_master_limit(const State& state, QueueKey leaf, PartitionKey partition, const Resource& leaf_limit,
                           float weight);

/// The first master in a partition is always admitted, however large.
std::optional<Blocker> check_master_limit(const State& state, const Application& app, const Resource& limit);
std::optional<Blocker> check_user_master_limit(const State& state, const Application& app, const Resource& limit);

/// Whether `max-parallel-apps` lets one more application of this user run in this queue.
std::optional<Blocker> check_parallel_apps(const State& state, const Application& app);

}  // namespace bobbin::scheduler

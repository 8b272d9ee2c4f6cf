#pragma once

#include <optional>

#include "scheduler/model/blocker.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// The guarantee, or in the default partition the remembered limit if that is more.
Resource master_limit_base(const State& state, QueueKey leaf, PartitionKey partition);
/// `maximum-am-resource-percent` of that.
Resource master_limit(const State& state, QueueKey leaf, PartitionKey partition);
/// An equal share among the users who ask or wait, or `minimum-user-limit-percent` if that is more, times the weight.
float user_master_share(const State& state, QueueKey leaf, float weight);
/// One user's part of `leaf_limit`.
Resource user_master_limit(const State& state, QueueKey leaf, PartitionKey partition, const Resource& leaf_limit,
                           float weight);

/// The first master in a partition is always admitted, however large.
std::optional<Blocker> check_master_limit(const State& state, const Application& app, const Resource& limit);
std::optional<Blocker> check_user_master_limit(const State& state, const Application& app, const Resource& limit);

/// Empty where it has not been worked out.
using UserMasterLimits = KeyedVector<PartitionKey, std::optional<Resource>>;
/// Whether any waiting application passes both checks. It does not visit them, of which a leaf may have thousands.
bool admits_any_master(const State& state, QueueKey leaf, const UserMasterLimits& user_limits);

/// Whether `max-parallel-apps` lets one more application of this user run in this queue.
std::optional<Blocker> check_parallel_apps(const State& state, const Application& app);

}  // namespace bobbin::scheduler

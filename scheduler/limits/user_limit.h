#pragma once

#include <optional>

#include "scheduler/model/blocker.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// The leaf's guarantee, and at least one container.
Resource leaf_guarantee(const State& state, QueueKey leaf, PartitionKey partition);
/// What there is to divide: the guarantee, or once that is used up, the present use and one more container.
Resource divisible_capacity(const State& state, QueueKey leaf, PartitionKey partition);
/// What `user-limit-factor` allows. By default, borrowers are held only to the partition.
Resource user_ceiling(const State& state, QueueKey leaf, Lane lane);
Resource user_ceiling(const SchedulerSpec& spec, const Queue& leaf, const Resource& total, PartitionKey partition);
/// What the active users hold and one more container, divided by their weights.
Resource equal_user_share(const State& state, QueueKey leaf, PartitionKey partition);

/// The limit for a user of weight 1, with the leaf divided among its active users. Takes it from the memo if it can.
Resource base_user_limit(const State& state, QueueKey leaf, Lane lane);
/// The same with the leaf divided among all its users, which is what preemption goes by.
Resource base_user_limit_among_all(const State& state, QueueKey leaf, PartitionKey partition);
Resource weighted_user_limit(const State& state, const Resource& base, const Member& member);
Resource user_limit(const State& state, QueueKey leaf, Lane lane, const Member& member);

/// Keeps a limit from `base_user_limit`. Only now does the master limit learn of users who merely wait, as in Hadoop.
UserLimitMemo& note_user_limit(State& state, QueueKey leaf, Lane lane, const Resource& base);

/// A user is refused only when already over the limit, so may end one container above it. An application that could
/// give up a reservation is not refused.
std::optional<Blocker> check_user_limit(const State& state, const Application& app, PartitionKey partition,
                                        const Resource& limit);

/// A share of the cluster. If it is more than `load_bound`, `check_user_limit` refuses all of the member's
/// applications.
double user_load(const State& state, MemberKey member, PartitionKey partition);
double load_bound(const State& state, const Resource& base_limit);

/// What the application could still get, summed over the partitions that it has asked for.
Resource headroom(State& state, AppKey app);

}  // namespace bobbin::scheduler

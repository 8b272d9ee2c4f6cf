#pragma once

#include <optional>

#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// The application's place among those in its stage; empty without an attempt.
std::optional<AppRank> stage_rank(const State& state, AppKey app);
/// Its place among those that offers are made to; empty unless it is active and wants something in the partition.
std::optional<AppRank> demand_rank(const State& state, AppKey app, PartitionKey partition);

/// Brings its entries up to date.
void rank_application(State& state, AppKey app);
/// Removes its entries. Call before its stage or queue changes.
void unrank_application(State& state, AppKey app);
/// Call after whatever may lower the member's `user_load`.
void update_user_loads(State& state, QueueKey leaf, MemberKey member);

// Hadoop ranks fairly by a copy of each application's usage. A container or reservation that comes or goes marks the
// copy, and the leaf's next offer renews it. Here the copy follows the usage for as long as it is marked, which gives
// the same order with no work left for the offer.

/// The application's usage has changed. `marks` tells whether this kind of change marks the copy.
void follow_fair_share(State& state, AppKey app, bool marks);
/// The leaf was offered a node.
void settle_fair_shares(State& state, QueueKey leaf);
/// Drops the mark, and what the copy has followed since. Hadoop does so whenever it lists an application anew.
void revert_fair_share(State& state, AppKey app);

}  // namespace bobbin::scheduler

#pragma once

#include "scheduler/state/state.h"

namespace bobbin::scheduler {

// Users' accounts in a leaf, and the sums over them that the user limit needs.

/// Counts the application towards its user's account in its queue, which is opened if need be.
void join_leaf(State& state, AppKey app);
/// The application must hold and want nothing there, and have no stage.
void leave_leaf(State& state, AppKey app);

/// Keeps the counts of waiting and active applications right. `sign` is 1 on entering `stage` and -1 on leaving it.
void count_stage(State& state, const Application& app, Stage stage, int sign);
/// Call after an attempt has left its leaf. If it was its user's last, Hadoop drops its record of the user: they are
/// inactive until they next stop and start asking, and containers that live on (kept for the next attempt, or moved to
/// the queue that they were in) no longer count against their user limit. Recorded decisions depend on this.
void forget_idle_member(State& state, const Application& app);

/// The application has a new request. This counts only if its user has an active application in the leaf.
void start_asking(State& state, AppKey app);
void stop_asking(State& state, AppKey app);

/// For the ledger: the member's `used` has just changed by `change`.
void note_member_use(State& state, const Application& app, PartitionKey partition, const Resource& change);
/// Recomputes weights and shares after the configuration or a partition's size has changed.
void refresh_members(State& state, QueueKey leaf);

}  // namespace bobbin::scheduler

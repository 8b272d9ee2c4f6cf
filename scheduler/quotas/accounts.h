#pragma once

#include <vector>

#include "scheduler/state/state.h"

namespace bobbin::scheduler {

// Which quotas an application is charged to, and the charging.

/// The accounts that would cover the application in `leaf`, with their limits and without usage. If it has no group
/// yet, the first queue on the way up with a quota for one of its groups, or else for "*", chooses one.
std::vector<QuotaAccount> quotas_covering(const State& state, const Application& app, QueueKey leaf);

/// Charges the application, and all that it holds, to the quotas of its queue.
void open_quota_accounts(State& state, AppKey app);
void close_quota_accounts(State& state, AppKey app);
/// After a reload.
void reopen_quota_accounts(State& state);

/// For the ledger: the application's usage has just changed.
void charge_quotas(State& state, AppKey app, const Usage& change);
void set_counts_as_running(State& state, AppKey app, bool running);
void set_waits_on_quota(State& state, AppKey app, bool waiting);
void mark_for_review(State& state, AppKey app);

}  // namespace bobbin::scheduler

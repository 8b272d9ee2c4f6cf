#include "scheduler/quotas/review.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "scheduler/applications/stages.h"
#include "scheduler/ledger/members.h"
#include "scheduler/limits/master_limit.h"
#include "scheduler/order/replay.h"
#include "scheduler/quotas/accounts.h"
#include "scheduler/quotas/quota_rules.h"

namespace bobbin::scheduler {
namespace {

/// False while nobody waits and there is room for the largest container and for one more application.
bool may_change_waits(const State& state, const QuotaAccount& account) {
  const Quota& quota = account.quota;
  return account.waiting_apps > 0 || (quota.max_applications > 0 && account.running_apps >= quota.max_applications) ||
         (quota.max_resources && !(account.used + state.spec().maximum_allocation).fits_in(*quota.max_resources));
}

/// Whether quotas can refuse a request of an application that does not wait for them.
bool may_wait_in_part(const Application& app) {
  return !app.quotas.waiting && (app.requests.size() > 1 || std::ranges::any_of(app.requests, [](const auto& entry) {
                                   return !entry.second.reserved.empty();
                                 }));
}

void review_application(State& state, AppKey key) {
  Application& app = state.apps[key];
  app.quotas.to_review = false;
  const bool holds_nothing = app.total_usage().used.is_zero();
  if (holds_nothing && app.requests.empty() && !app.awaits_master) set_counts_as_running(state, key, false);
  if (app.stage == Stage::kNoAttempt) return;

  const bool waited = app.quotas.waiting;
  set_waits_on_quota(state, key, check_quota_wait(state, app).has_value());
  if (app.quotas.waiting != waited || may_wait_in_part(app)) end_replay(state, app.queue);
  if (app.quotas.waiting) {
    stop_asking(state, key);
    if (holds_nothing && app.stage != Stage::kHeld) hold_back(state, key);
  } else if (waited) {
    if (app.stage == Stage::kHeld && !check_parallel_apps(state, app)) enter_leaf(state, key, false);
    if (!app.requests.empty()) start_asking(state, key);
  }
}

}  // namespace

void review_quotas(State& state) {
  QuotaBooks& books = state.quotas;
  while (!books.accounts_to_review.empty() || !books.apps_to_review.empty()) {
    for (const QuotaKey key : books.accounts_to_review) {
      if (!books.accounts.contains(key)) continue;
      QuotaAccount& account = books.accounts[key];
      account.to_review = false;
      const bool is_tight = may_change_waits(state, account);
      if (!std::exchange(account.was_tight, is_tight) && !is_tight) continue;
      for (const AppKey app : account.apps) mark_for_review(state, app);
    }
    books.accounts_to_review.clear();

    std::vector<AppKey> apps = std::exchange(books.apps_to_review, {});
    std::erase_if(apps, [&](AppKey app) { return !state.apps.contains(app); });
    // In the order in which the master limit takes them.
    std::ranges::sort(apps, {},
                      [&](AppKey app) { return std::pair(-int64_t{state.apps[app].priority}, state.apps[app].id); });
    for (const AppKey app : apps) review_application(state, app);
  }
}

}  // namespace bobbin::scheduler

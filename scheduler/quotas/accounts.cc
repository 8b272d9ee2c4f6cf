#include "scheduler/quotas/accounts.h"

#include <algorithm>
#include <utility>

namespace bobbin::scheduler {
namespace {

/// Applications that a reload left in a removed or converted queue share the quotas of the listed queue at its path.
QueueKey quota_owner(const State& state, QueueKey queue) {
  if (!state.tree[queue].detached) return queue;
  const QueueKey successor = state.tree.find(state.tree[queue].path).key;
  return successor && state.tree[successor].creation == CreationMethod::kStatic ? successor : queue;
}

std::string choose_group(const State& state, const std::vector<std::string>& groups, QueueKey leaf) {
  for (QueueKey queue = leaf; queue && !groups.empty(); queue = state.queues[queue].parent) {
    const Quotas& quotas = state.tree[quota_owner(state, queue)].settings->group_quotas;
    const std::string* first = nullptr;
    for (const std::string& group : groups) {
      if (quotas.contains(group) && (first == nullptr || group < *first)) first = &group;
    }
    if (first != nullptr) return *first;
    if (quotas.contains(kQuotaWildcard)) return std::string(kQuotaWildcard);
  }
  return {};
}

void mark_account(QuotaBooks& books, QuotaKey key) {
  if (!std::exchange(books.accounts[key].to_review, true)) books.accounts_to_review.push_back(key);
}

/// Adds the application's use and counts to its accounts, or takes them out.
void count_application(State& state, const Application& app, int sign) {
  const Resource used = app.total_usage().used * sign;
  for (const QuotaKey key : app.quotas.accounts) {
    QuotaAccount& account = state.quotas.accounts[key];
    account.used += used;
    account.running_apps += app.quotas.running ? sign : 0;
    account.waiting_apps += app.quotas.waiting ? sign : 0;
    mark_account(state.quotas, key);
  }
}

}  // namespace

std::vector<QuotaAccount> quotas_covering(const State& state, const Application& app, QueueKey leaf) {
  const std::string& user = state.user_names[app.user];
  const std::string group =
      app.quotas.charged_group.empty() ? choose_group(state, app.quotas.groups, leaf) : app.quotas.charged_group;
  std::vector<QuotaAccount> accounts;
  for (QueueKey level = leaf; level; level = state.queues[level].parent) {
    const QueueKey queue = quota_owner(state, level);
    const QueueSettings& settings = *state.tree[queue].settings;
    auto own = settings.user_quotas.find(user);
    if (own == settings.user_quotas.end()) own = settings.user_quotas.find(kQuotaWildcard);
    if (own != settings.user_quotas.end()) {
      accounts.push_back({queue, QuotaKind::kUser, user, own->first == kQuotaWildcard, own->second});
    }
    if (const auto shared = settings.group_quotas.find(group); shared != settings.group_quotas.end()) {
      accounts.push_back({queue, QuotaKind::kGroup, group, group == kQuotaWildcard, shared->second});
    }
  }
  return accounts;
}

void open_quota_accounts(State& state, AppKey app_key) {
  Application& app = state.apps[app_key];
  QuotaBooks& books = state.quotas;
  for (QuotaAccount& account : quotas_covering(state, app, app.queue)) {
    if (account.kind == QuotaKind::kGroup) app.quotas.charged_group = account.holder;
    QuotaKey& key = books.keys[{account.queue, account.kind, account.holder}];
    if (!key) key = books.accounts.add(std::move(account));
    books.accounts[key].apps.push_back(app_key);
    app.quotas.accounts.push_back(key);
  }
  app.quotas.running = !app.quotas.accounts.empty() && (app.quotas.running || !app.total_usage().used.is_zero());
  count_application(state, app, 1);
  if (!app.quotas.accounts.empty() || app.quotas.waiting) mark_for_review(state, app_key);
}

void close_quota_accounts(State& state, AppKey app_key) {
  Application& app = state.apps[app_key];
  QuotaBooks& books = state.quotas;
  count_application(state, app, -1);
  for (const QuotaKey key : std::exchange(app.quotas.accounts, {})) {
    QuotaAccount& account = books.accounts[key];
    std::erase(account.apps, app_key);
    if (!account.apps.empty()) continue;
    books.keys.erase({account.queue, account.kind, account.holder});
    books.accounts.erase(key);
  }
}

void reopen_quota_accounts(State& state) {
  state.quotas = {};
  for (const AppKey app : state.apps.keys()) {
    state.apps[app].quotas.accounts.clear();
    state.apps[app].quotas.to_review = false;
    open_quota_accounts(state, app);
  }
}

void charge_quotas(State& state, AppKey app_key, const Usage& change) {
  if (change.containers > 0 || change.reservations > 0) set_counts_as_running(state, app_key, true);
  mark_for_review(state, app_key);
  if (change.used.is_zero()) return;
  for (const QuotaKey key : state.apps[app_key].quotas.accounts) {
    state.quotas.accounts[key].used += change.used;
    mark_account(state.quotas, key);
  }
}

void set_counts_as_running(State& state, AppKey app_key, bool running) {
  QuotaStanding& standing = state.apps[app_key].quotas;
  if (std::exchange(standing.running, running) == running) return;
  for (const QuotaKey key : standing.accounts) {
    state.quotas.accounts[key].running_apps += running ? 1 : -1;
    mark_account(state.quotas, key);
  }
  ++state.changes;
}

void set_waits_on_quota(State& state, AppKey app_key, bool waiting) {
  QuotaStanding& standing = state.apps[app_key].quotas;
  if (std::exchange(standing.waiting, waiting) == waiting) return;
  for (const QuotaKey key : standing.accounts) state.quotas.accounts[key].waiting_apps += waiting ? 1 : -1;
}

void mark_for_review(State& state, AppKey app) {
  if (!std::exchange(state.apps[app].quotas.to_review, true)) state.quotas.apps_to_review.push_back(app);
}

}  // namespace bobbin::scheduler

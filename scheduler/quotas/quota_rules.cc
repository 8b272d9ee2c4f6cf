#include "scheduler/quotas/quota_rules.h"

#include <algorithm>

#include "scheduler/quotas/accounts.h"

namespace bobbin::scheduler {
namespace {

bool has_place(const QuotaAccount& account, int32_t more) {
  const int32_t limit = account.quota.max_applications.value_or(0);
  return more == 0 || limit == 0 || account.running_apps + more <= limit;
}

std::optional<Blocker> check_account(const QuotaAccount& account, const Resource& size, bool starts) {
  const std::optional<Resource>& limit = account.quota.max_resources;
  if (!has_place(account, starts ? 1 : 0)) {
    return blocker::QuotaApps{
        {account.queue, account.kind, account.by_wildcard}, account.running_apps, *account.quota.max_applications};
  }
  if (!limit || (account.used + size).fits_in(*limit)) return std::nullopt;
  return blocker::QuotaResources{{account.queue, account.kind, account.by_wildcard}, account.used, *limit, size};
}

}  // namespace

std::optional<Blocker> check_quotas(const State& state, const Application& app, const Resource& size) {
  for (const QuotaKey key : app.quotas.accounts) {
    if (auto refusal = check_account(state.quotas.accounts[key], size, !app.quotas.running)) return refusal;
  }
  return std::nullopt;
}

std::optional<Blocker> check_quota_wait(const State& state, const Application& app) {
  if (app.quotas.accounts.empty()) return std::nullopt;
  // A new attempt is listed before it asks for its master.
  if (app.requests.empty()) return app.awaits_master ? check_quotas(state, app, app.master_size) : std::nullopt;
  for (const auto& [key, request] : app.requests) {
    if (!request.reserved.empty() || !check_quotas(state, app, request.anywhere.size)) return std::nullopt;
  }
  return check_quotas(state, app, app.requests.begin()->second.anywhere.size);
}

std::optional<Blocker> check_quotas_for_move(const State& state, const Application& app, QueueKey target) {
  const Resource used = app.total_usage().used;
  if (used.is_zero() && !app.quotas.running) return std::nullopt;
  for (const QuotaAccount& unused : quotas_covering(state, app, target)) {
    const auto found = state.quotas.keys.find({unused.queue, unused.kind, unused.holder});
    const bool exists = found != state.quotas.keys.end();
    if (exists && std::ranges::count(app.quotas.accounts, found->second) > 0) continue;
    if (auto refusal = check_account(exists ? state.quotas.accounts[found->second] : unused, used, true))
      return refusal;
  }
  return std::nullopt;
}

Resource within_quotas(const State& state, const Application& app, const Resource& headroom) {
  Resource left = headroom;
  for (const QuotaKey key : app.quotas.accounts) {
    const QuotaAccount& account = state.quotas.accounts[key];
    if (!has_place(account, app.quotas.running ? 0 : 1)) return {};
    if (account.quota.max_resources) left = min_each(left, max_each(*account.quota.max_resources - account.used, {}));
  }
  return left;
}

Resource QuotaBudget::take_pending(const Application& app, PartitionKey partition) {
  if (app.quotas.accounts.empty()) return app.usage[partition].pending;
  const Calculator every_type(Calculator::Kind::kDominant, kMaxResourceTypes);
  Resource taken;
  for (const auto& [request_key, request] : app.requests) {
    if (request.partition != partition) continue;
    const bool starts = !app.quotas.running && taken.is_zero();
    // Reservations have been charged already.
    const int64_t reserved = std::min<int64_t>(std::ssize(request.reserved), request.anywhere.count);
    int64_t count = request.anywhere.count - reserved;
    for (const QuotaKey key : app.quotas.accounts) {
      const QuotaAccount& account = state_.quotas.accounts[key];
      if (starts && !has_place(account, spent_[key].applications + 1)) count = 0;
      if (!account.quota.max_resources) continue;
      const Resource room = *account.quota.max_resources - account.used - spent_[key].resources;
      count = Resource().fits_in(room) ? std::min(count, every_type.count_fitting(room, request.anywhere.size)) : 0;
    }
    for (const QuotaKey key : app.quotas.accounts) {
      spent_[key].resources += request.anywhere.size * count;
      spent_[key].applications += starts && count > 0 ? 1 : 0;
    }
    taken += request.anywhere.size * (count + reserved);
  }
  return taken;
}

}  // namespace bobbin::scheduler

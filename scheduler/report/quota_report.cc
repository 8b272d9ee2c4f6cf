#include "scheduler/report/quota_report.h"

#include <map>

namespace bobbin::scheduler {

std::vector<QuotaUsage> report_quotas(const State& state, QueueKey queue) {
  const QueueSettings& settings = *state.tree[queue].settings;
  std::vector<QuotaUsage> report;
  for (const QuotaKind kind : {QuotaKind::kUser, QuotaKind::kGroup}) {
    std::map<std::string_view, QuotaUsage> rows;
    for (const auto& [name, quota] : kind == QuotaKind::kUser ? settings.user_quotas : settings.group_quotas) {
      rows[name] = {kind, name, name == kQuotaWildcard, quota};
    }
    const auto& keys = state.quotas.keys;
    for (auto entry = keys.lower_bound({queue, kind, ""}); entry != keys.end(); ++entry) {
      const QuotaAccount& account = state.quotas.accounts[entry->second];
      if (account.queue != queue || account.kind != kind) break;
      if (account.by_wildcard) rows.erase(kQuotaWildcard);
      rows[account.holder] = {kind,         account.holder,       account.by_wildcard, account.quota,
                              account.used, account.running_apps, account.waiting_apps};
    }
    for (auto& [name, row] : rows) report.push_back(std::move(row));
  }
  return report;
}

}  // namespace bobbin::scheduler

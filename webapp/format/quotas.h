#pragma once

#include <vector>

#include "scheduler/model/resource_types.h"
#include "scheduler/report/quota_report.h"
#include "webapp/format/writer.h"

namespace bobbin::webapp {

/// The field `quotas` of a queue, if it has any. A maximum is left out where there is none.
inline void write_quotas(Writer& out, const std::vector<scheduler::QuotaUsage>& quotas, const ResourceTypes& types) {
  if (quotas.empty()) return;
  out.wrapped_list("quotas", "quota", quotas, [&](const scheduler::QuotaUsage& row) {
    out.field("kind", bobbin::to_string(row.kind));
    out.field("name", row.holder);
    out.field("wildcard", row.by_wildcard);
    out.field("runningApplications", row.running_apps);
    out.field("waitingApplications", row.waiting_apps);
    if (row.quota.max_applications > 0) out.field("maxApplications", *row.quota.max_applications);
    out.list("resources", types.list, [&](const ResourceType& each) {
      const std::size_t type = *types.find(each.name);
      out.field("name", each.name);
      out.field("used", row.used[type]);
      const std::optional<Resource>& maximum = row.quota.max_resources;
      if (maximum && (*maximum)[type] < kMaxAmount) out.field("maximum", (*maximum)[type]);
    });
  });
}

}  // namespace bobbin::webapp

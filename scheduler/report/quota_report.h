#pragma once

#include <string>
#include <vector>

#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// One holder's usage against one of a queue's quotas. Self-contained.
struct QuotaUsage {
  QuotaKind kind = QuotaKind::kUser;
  /// The user or group. "*" is the pool of groups, or the entry for users while no user comes under it.
  std::string holder;
  /// Whether the limits come from the entry "*".
  bool by_wildcard = false;
  Quota quota;
  Resource used;
  int32_t running_apps = 0;
  /// Those that wait on this quota or on another.
  int32_t waiting_apps = 0;
};

/// A row for each entry of the queue, and for each user with applications under its wildcard. Users first, by name.
std::vector<QuotaUsage> report_quotas(const State& state, QueueKey queue);

}  // namespace bobbin::scheduler

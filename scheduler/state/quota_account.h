#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "scheduler/model/keys.h"
#include "scheduler/model/quota.h"
#include "scheduler/model/slots.h"

namespace bobbin::scheduler {

using QuotaKey = Key<struct QuotaTag>;

/// What one user or group uses of one queue's quota. It exists while they have applications below that queue.
struct QuotaAccount {
  QueueKey queue;
  QuotaKind kind = QuotaKind::kUser;
  /// The user, the group, or "*" for the pool of groups.
  std::string holder;
  /// Whether the limits come from the entry "*".
  bool by_wildcard = false;
  Quota quota;

  /// Containers and reservations.
  Resource used;
  int32_t running_apps = 0;
  std::vector<AppKey> apps;
  /// How many of `apps` wait on some quota.
  int32_t waiting_apps = 0;
  /// At its last review, it could refuse a request.
  bool was_tight = false;
  bool to_review = false;
};

/// An application's side of its quotas.
struct QuotaStanding {
  /// Its user's, as they were at submission.
  std::vector<std::string> groups;
  /// The one group that it is charged to, or "*". Empty until a group quota has matched; then it never changes.
  std::string charged_group;
  /// From its leaf up to the root. Empty where no quota applies, and then the rest is unused.
  std::vector<QuotaKey> accounts;
  /// It has been granted something, and has not come to hold nothing and want nothing since.
  bool running = false;
  /// Quotas refuse all that it asks for.
  bool waiting = false;
  bool to_review = false;
};

struct QuotaBooks {
  Slots<QuotaKey, QuotaAccount> accounts;
  std::map<std::tuple<QueueKey, QuotaKind, std::string>, QuotaKey> keys;
  /// What has changed since `review_quotas`. Entries may have gone meanwhile.
  std::vector<QuotaKey> accounts_to_review;
  std::vector<AppKey> apps_to_review;
};

}  // namespace bobbin::scheduler

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "scheduler/model/ids.h"
#include "scheduler/model/keys.h"
#include "scheduler/model/slots.h"
#include "scheduler/order/ranks.h"
#include "scheduler/state/quota_account.h"
#include "scheduler/state/request.h"
#include "scheduler/state/usage.h"

namespace bobbin::scheduler {

using PlaceSet = std::set<std::string, std::less<>>;

/// How far an application's attempt has come in its leaf.
enum class Stage : uint8_t {
  /// Before the first attempt, or after one.
  kNoAttempt,
  /// Held back by `max-parallel-apps`, or by a quota while it holds nothing.
  kHeld,
  /// Waiting for the master limit.
  kWaiting,
  /// It may be given containers.
  kActive,
};

/// What fair order goes by, over all partitions.
struct FairShare {
  int64_t allocated_mb = 0;
  int64_t pending_mb = 0;
};

/// An application and its current attempt.
struct Application {
  ApplicationId id;
  UserKey user;
  QueueKey queue;
  /// Its user's account in that queue.
  MemberKey member;
  /// Higher numbers go first.
  int32_t priority = 0;
  bool unmanaged = false;
  /// What it counts against the master limit, and where.
  Resource master_size;
  PartitionKey master_partition = kDefaultPartition;
  /// Where each attempt's master starts out. Relabelling its node moves `master_partition`.
  PartitionKey submitted_partition = kDefaultPartition;

  Stage stage = Stage::kNoAttempt;
  int32_t attempt = 0;
  /// Counts up as attempts start, over all applications.
  uint64_t attempt_ordinal = 0;
  int64_t last_container_number = 0;
  /// The next container granted is the master's.
  bool awaits_master = false;
  /// Until then, the end of a container has no request to grow it to withdraw.
  bool has_asked_to_grow = false;

  /// Those with containers outstanding, in the order in which they are served.
  std::map<RequestKey, Request> requests;
  /// Those with none outstanding, for their places, reservations and counts of offers.
  std::map<RequestKey, Request> dormant;
  /// Entries in all `places`.
  std::size_t place_count = 0;
  /// Every label that this attempt has asked for.
  std::set<PartitionKey> requested_partitions;
  /// Whether it makes its user count as active.
  bool asking = false;
  PlaceSet blacklist;
  /// Applies instead of `blacklist` while it awaits its master.
  PlaceSet master_blacklist;

  QuotaStanding quotas;

  KeyedVector<PartitionKey, Usage> usage;
  /// Those that it holds, in no particular order.
  std::vector<ContainerKey> containers;

  /// What it is ranked by in fair order, and what that was when its leaf was last offered a node.
  FairShare fair_share;
  std::optional<FairShare> settled_fair_share;
  /// Its entries in its leaf's rankings: the one for its stage, and those of partitions where it has demand.
  std::optional<AppRank> stage_entry;
  KeyedVector<PartitionKey, std::optional<AppRank>> demand_entries;

  Usage total_usage() const {
    Usage sum;
    for (PartitionKey partition{0}; partition.index < usage.bound(); ++partition.index) sum += usage[partition];
    return sum;
  }
  /// Outstanding or dormant. Null if the attempt never asked under this key.
  const Request* find_request(const RequestKey& key) const {
    if (const auto found = requests.find(key); found != requests.end()) return &found->second;
    const auto found = dormant.find(key);
    return found == dormant.end() ? nullptr : &found->second;
  }
  Request& request(const RequestKey& key) {
    const auto found = requests.find(key);
    return found == requests.end() ? dormant[key] : found->second;
  }
};

}  // namespace bobbin::scheduler

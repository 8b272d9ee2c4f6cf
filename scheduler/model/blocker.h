#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include "scheduler/model/keys.h"
#include "scheduler/model/quota.h"
#include "scheduler/model/resource.h"

namespace bobbin {

/// The reasons why a request is not granted now. Each holds the numbers that its rule compared.
namespace blocker {

/// No schedulable node is in the partition.
struct NoNodes {
  PartitionKey partition;
};

/// `max-parallel-apps` of `queue`, or of the user if `queue` is empty.
struct ParallelApps {
  QueueKey queue;
  int32_t running = 0;
  int32_t limit = 0;
};

/// The limit on masters in a leaf, or on one user's masters there.
struct AmLimit {
  QueueKey queue;
  PartitionKey partition;
  bool per_user = false;
  Resource used;
  Resource limit;
  Resource needed;
};

/// The master limit would admit it now, but is looked at only when applications, nodes or queues change.
struct AwaitsActivation {};

/// A reload removed or converted the queue.
struct QueueGone {
  QueueKey queue;
};

/// `limit` is the queue's maximum, or less where its ancestors have less to give.
struct QueueMax {
  QueueKey queue;
  PartitionKey partition;
  Resource used;
  Resource limit;
  Resource needed;
};

struct UserLimit {
  QueueKey queue;
  PartitionKey partition;
  Resource used;
  Resource limit;
};

/// Which quota. Its holder is the application's user, or the group that it is charged to.
struct QuotaEntry {
  QueueKey queue;
  QuotaKind kind = QuotaKind::kUser;
  bool by_wildcard = false;
};

struct QuotaResources {
  QuotaEntry entry;
  Resource used;
  Resource limit;
  Resource needed;
};

struct QuotaApps {
  QuotaEntry entry;
  int32_t running = 0;
  int32_t limit = 0;
};

/// The request or its queue may not use the partition.
struct WrongPartition {
  QueueKey queue;
  PartitionKey partition;
};

/// Borrowing labelled nodes starts once every node could have been offered.
struct BorrowingWait {
  int64_t offers = 0;
  int64_t needed = 0;
};

/// Holding out for a requested host or rack; for ever if `strict`.
struct LocalityWait {
  bool strict = false;
  int64_t offers = 0;
  int64_t needed = 0;
};

struct Blacklisted {};

/// Larger than the node, or than every node of the partition.
struct TooLarge {
  PartitionKey partition;
  Resource needed;
  Resource node_size;
};

/// The node, or every node of the partition, has too little room.
struct NodeFull {
  PartitionKey partition;
  Resource needed;
  Resource free;
};

/// The request waits for the nodes that it has reserved.
struct Reserved {
  int32_t nodes = 0;
};

/// Nothing forbids it: it waits for a heartbeat, or for requests that come before it.
struct AwaitsTurn {};

}  // namespace blocker

using Blocker =
    std::variant<blocker::NoNodes, blocker::ParallelApps, blocker::AmLimit, blocker::AwaitsActivation,
                 blocker::QueueGone, blocker::QueueMax, blocker::UserLimit, blocker::QuotaResources, blocker::QuotaApps,
                 blocker::WrongPartition, blocker::BorrowingWait, blocker::LocalityWait, blocker::Blacklisted,
                 blocker::TooLarge, blocker::NodeFull, blocker::Reserved, blocker::AwaitsTurn>;

/// A stable word for each alternative, such as "user_limit". `kind` is `Blocker::index()`.
std::string_view blocker_name(std::size_t kind);

}  // namespace bobbin

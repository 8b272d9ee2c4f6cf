#pragma once

#include <compare>
#include <cstdint>

#include "scheduler/model/ids.h"
#include "scheduler/model/keys.h"

namespace bobbin::scheduler {

/// A queue's place among its siblings. Lower goes first.
struct QueueRank {
  /// Queues that may use the partition come first, then those with a guarantee in it, then those below it.
  uint8_t tier = 0;
  int64_t negated_priority = 0;
  /// Of the guarantee; of the partition if there is none.
  float used_share = 0;
  /// Ties go to the larger guarantee, then to the order of the configuration.
  uint32_t guarantee_order = 0;
  float negated_capacity = 0;
  uint32_t position = 0;
  QueueKey queue;
  /// Not part of the order: whether an offer with no room left passes it by without a trace.
  bool needs_room = false;

  auto operator<=>(const QueueRank&) const = default;
};

/// An application's place in its leaf. Lower goes first.
struct AppRank {
  /// Its negated priority in FIFO order, and what it uses in fair order.
  double weight = 0;
  /// When its attempt started, in fair order.
  uint64_t attempt_ordinal = 0;
  ApplicationId id;
  AppKey app;

  auto operator<=>(const AppRank&) const = default;
};

/// One way of offering a partition's nodes: to requests for that partition, or on loan to requests without a label.
struct Lane {
  PartitionKey partition;
  bool borrowing = false;

  /// The label of the requests that it serves.
  PartitionKey demand() const { return borrowing ? kDefaultPartition : partition; }
  Key<Lane> key() const { return {(partition.index * 2) + (borrowing ? 1 : 0)}; }
};

using LaneKey = Key<Lane>;

}  // namespace bobbin::scheduler

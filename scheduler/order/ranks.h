#pragma once

#include <compare>
#include <cstdint>

#include "scheduler/model/ids.h"
#include "scheduler/model/keys.h"

namespace bobbin::scheduler {

/// A queue's place among its siblings. Lower goes first.
struct QueueRank {
  // Each packs two criteria, so that comparing is quick. `queue_rank` says which.
  uint64_t precedence = 0;
  uint64_t use = 0;
  uint64_t tie = 0;
  QueueKey queue;
  /// Not part of the order: whether an offer with no room left passes it by without a trace.
  bool needs_room = false;

  bool operator==(const QueueRank&) const = default;
  bool operator<(const QueueRank& other) const {
    if (precedence != other.precedence) return precedence < other.precedence;
    return use != other.use ? use < other.use : tie < other.tie;
  }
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

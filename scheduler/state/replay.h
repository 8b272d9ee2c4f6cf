#pragma once

#include <cstdint>
#include <vector>

#include "scheduler/model/prefetch.h"
#include "scheduler/model/resource.h"
#include "scheduler/state/request.h"

namespace bobbin::scheduler {

/// How a queue refused an offer in one partition. Blocked queues use little, so they are first in line, and until one
/// changes, most offers go the same way in it. Those are only noted here, and the marks that they would have left below
/// are worked out later: see order/replay.h.
///
/// An offer that passes a parent by stands for one to each child whose `latest` is the parent's `recorded`.
struct alignas(kCacheLineBytes) Replay {
  bool active = false;
  /// Whether it holds whenever the parent has at least `least_left`. Otherwise the parent must have exactly `left`.
  bool ample = false;
  /// Whether a request would reserve the node of a heartbeat. Then it holds only between heartbeats.
  bool takes_heartbeats = false;
  // Whether `smallest` and `withheld` count.
  bool depends_on_nodes = false;
  bool withholds = false;
  /// Whether a leaf remembers the limit that it is passed.
  bool opens = false;
  /// The numbers of the offer that visited the queue, and of the last one that passed it.
  uint64_t recorded = 0;
  uint64_t latest = 0;
  /// The heartbeats among those that passed it.
  int64_t times = 0;

  Resource least_left;
  /// What the parent had left to hand out when the latest offer came.
  Resource left;
  /// What it keeps from later siblings.
  Resource withheld;
  /// The least of each type that a request needs which only lacked a node. With that much free, it gets a real visit.
  Resource smallest;
  /// What a parent had to hand out when it was visited.
  Resource room;
  /// Only a leaf's.
  std::vector<OfferCount> counts;
};

}  // namespace bobbin::scheduler

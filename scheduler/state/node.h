#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scheduler/model/ids.h"
#include "scheduler/model/keys.h"
#include "scheduler/model/resource.h"
#include "scheduler/model/time.h"
#include "scheduler/state/request.h"

namespace bobbin::scheduler {

/// Closes a node to everyone else until one container fits.
struct Reservation {
  AppKey app;
  RequestKey request;
  Resource size;
  /// The number that the container will have.
  int64_t container_number = 0;
  PartitionKey requested_partition;
  Time created;
};

struct Node {
  NodeId id;
  /// What requests and blacklists call it: its host, with the port if the cluster is configured so.
  std::string name;
  std::string rack;
  PartitionKey partition = kDefaultPartition;
  /// Counts up as nodes are added, and breaks ties between them.
  uint64_t ordinal = 0;

  Resource total;
  Resource allocated;
  /// The part of `allocated` that killable containers hold.
  Resource killable;
  /// Those that take room here, oldest first.
  std::vector<ContainerKey> containers;
  std::optional<Reservation> reservation;

  /// When it was last heard from, by the clock and by `Totals::heartbeats`.
  Time last_heartbeat;
  int64_t last_heartbeat_number = 0;
  /// It has missed heartbeats, so nothing is placed on it until the next one.
  bool silent = false;
  /// It is being decommissioned, and gets nothing new.
  bool closed = false;
  /// When containers that exceed a reduced `total` are killed.
  std::optional<Time> overcommit_deadline;

  /// Negative where the node has shrunk below what it holds.
  Resource free() const { return total - allocated; }
};

}  // namespace bobbin::scheduler

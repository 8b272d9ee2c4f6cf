#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "rm/core/nodes/node_address.h"
#include "rm/core/states.h"
#include "scheduler/model/keys.h"
#include "scheduler/model/resource.h"
#include "scheduler/model/time.h"

namespace bobbin::core {

/// A container that a node may report.
struct Resident {
  ContainerId id;
  /// Empty for a stray: one that nobody holds, and that the node has been told to kill.
  ContainerKey key;
};

/// What the node's next heartbeat reply tells it.
struct NodeOrders {
  /// Masters' containers, for a node that the server does not call. One may have ended since.
  std::vector<ContainerId> start;
  std::vector<ContainerId> kill;
  std::vector<ContainerId> forget;
  std::vector<ApplicationId> clean;
  std::vector<ContainerId> resize;
  std::vector<std::pair<ContainerId, Signal>> signals;
  bool tell_size = false;
};

/// What a node says of itself when it registers.
struct NodeDescription {
  NodeRef address;
  Resource size;
  Resource physical_size;
  std::string version;
};

struct Node {
  NodeState state = NodeState::kNew;
  /// Empty while the scheduler does not have it.
  NodeKey scheduled;
  /// Live applications that have had a container here, and may need its files.
  int32_t applications = 0;
  /// In the order of its last report.
  std::vector<Resident> running;
  /// Handed to their masters, and not yet reported.
  std::vector<Resident> starting;
  NodeOrders orders;

  std::string health_report;
  Time health_reported;
  Utilization node_utilization;
  Utilization containers_utilization;

  NodeDescription description;
  /// Whether it stays in reports for good once it is inactive.
  bool tracked = true;
  Time decommission_started;
  /// Negative is endless.
  std::optional<Duration> decommission_timeout;
  /// The last change that masters are told of, and its number in `Cluster::node_updates`.
  NodeUpdate last_update = NodeUpdate::kUsable;
  uint64_t last_update_number = 0;

  const NodeAddress& address() const { return *description.address; }
};

}  // namespace bobbin::core

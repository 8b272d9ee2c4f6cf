#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "scheduler/model/ids.h"

namespace bobbin::core {

/// How a node takes part. The server calls only Hadoop's NodeManagers; the others learn all from heartbeat replies.
enum class NodeKind : uint8_t { kHadoop, kThrift, kSimulated };

/// Where a node is, in each form that replies need, so that nothing is formatted per container.
struct NodeAddress {
  NodeId id;
  /// "host:port".
  std::string text;
  /// "host:port" of its web server.
  std::string http;
  /// What the host resolved to when it registered; the host itself if it did not.
  std::string ip;
  std::string rack;
  NodeKind kind = NodeKind::kHadoop;
};

/// Immutable and shared, so it outlives the node in replies and snapshots.
using NodeRef = std::shared_ptr<const NodeAddress>;

struct Utilization {
  int32_t physical_mb = 0;
  int32_t virtual_mb = 0;
  float cpu = 0;
};

}  // namespace bobbin::core

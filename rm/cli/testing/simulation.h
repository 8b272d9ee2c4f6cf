#pragma once

#include <cstddef>
#include <vector>

#include "rm/cli/testing/node_group.h"
#include "rm/cli/testing/simulated_node.h"
#include "rm/net/event_loop.h"

namespace bobbin::cli {

/// A server's simulated nodes, and the one timer that spreads their heartbeats over the configured interval.
class Simulation {
 public:
  Simulation(net::EventLoop& loop, service::Service& service) : service_(service), timer_(loop) {}

  /// Switches node labels on if a group has one, unless `-D` says otherwise.
  static void prepare(const std::vector<NodeGroup>& groups, conf::Source& source);
  /// On success every node has registered. Labels that do not exist are added, as exclusive ones.
  Result<void> start(const std::vector<NodeGroup>& groups);

 private:
  Result<void> add_group(const NodeGroup& group);
  Result<void> label_node(const NodeId& id, const std::string& label);
  void beat_slice(std::size_t slice);

  service::Service& service_;
  net::Timer timer_;
  std::vector<SimulatedNode> nodes_;
};

}  // namespace bobbin::cli

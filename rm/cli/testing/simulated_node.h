#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "rm/service/service.h"

namespace bobbin::cli {

/// A node inside the server, which holds containers and runs nothing.
///
/// Nobody can call it to start a container, so it takes each as started once its master has been told of it. For a
/// managed master it puts up a stand-in, which registers, asks for nothing and lives until it is killed.
class SimulatedNode {
 public:
  SimulatedNode(service::Service& service, NodeId id, const Resource& size, std::string label);

  const NodeId& id() const { return id_; }
  Result<void> join();
  /// Does nothing once the server has sent the node away.
  void beat();

 private:
  struct StandIn {
    service::MasterCaller caller;
    int32_t response_id = 0;
  };

  service::NodeHealth health() const;
  /// Gives those that have grown.
  std::vector<service::ResizedContainer> adopt_containers();
  /// Sends a heartbeat and follows the reply. Gives the containers that this ended.
  std::vector<core::ContainerExit> report(service::Heartbeat heartbeat);
  std::vector<core::ContainerExit> stop_containers(const service::HeartbeatReply& reply);
  void start_stand_in(const service::MasterLaunch& launch);
  void keep_stand_ins_alive();

  service::Service& service_;
  NodeId id_;
  Resource size_;
  std::string label_;
  bool joined_ = false;
  int32_t response_id_ = 0;
  std::map<ContainerId, Resource> containers_;
  std::vector<StandIn> stand_ins_;
};

}  // namespace bobbin::cli

#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "scheduler/scheduler.h"

namespace bobbin::scheduler {

/// Keys without a "yarn." prefix are under yarn.scheduler.capacity.
using RigSettings = std::map<std::string, std::string>;

/// Throws if the settings are refused.
std::shared_ptr<const SchedulerSpec> spec_of(const RigSettings& settings);

/// A scheduler on a clock of its own, driven as the life cycles would drive it.
class Rig {
 public:
  /// With no `root.queues`, there is one queue named default.
  explicit Rig(const RigSettings& settings = {});

  NodeKey add_node(const std::string& name, const Resource& size = {8192, 8}, const std::string& rack = "/rack",
                   PartitionKey partition = kDefaultPartition);
  /// Starts an attempt, and asks for its master if it is managed. Empty if the queue refuses it.
  AppKey submit(const std::string& user = "alice", const std::string& queue = "default", bool managed = false);
  /// Asks as the stock client does: for each host, its rack, and the total.
  void ask(AppKey app, int count, const Resource& size = {1024, 1}, const std::vector<NodeKey>& hosts = {},
           bool strict = false, int priority = 1, PartitionKey partition = kDefaultPartition);

  /// Takes the events, and returns the containers granted, which are now acquired and launched.
  std::vector<ContainerKey> take_grants();
  /// These two return the names of the nodes that got a container.
  std::vector<std::string> place();
  std::vector<std::string> beat(NodeKey node);

  std::string reason(AppKey app) const;

  /// Of each user, for submissions.
  std::map<std::string, std::vector<std::string>> groups;
  Time now{};
  Scheduler scheduler;

 private:
  std::vector<std::string> granted_nodes();

  int32_t submissions_ = 0;
};

}  // namespace bobbin::scheduler

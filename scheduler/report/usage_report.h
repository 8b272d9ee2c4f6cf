#pragma once

#include <string>
#include <vector>

#include "scheduler/order/queue_order.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

// Figures derived from the ledger. The values are self-contained, so they can be rendered on another thread.

struct PartitionUsage {
  PartitionKey partition;
  Usage usage;
  /// Fractions of the queue's guarantee and of the partition.
  float used_capacity = 0;
  float absolute_used_capacity = 0;
  /// For a leaf: the limit on its masters, and on those of one user of weight 1.
  Resource master_limit;
  Resource user_master_limit;
  /// Whether the queue has ever held or wanted anything here.
  bool booked = false;
};

struct UserPartitionUsage {
  PartitionKey partition;
  Usage usage;
  Resource limit;
  Resource master_limit;
};

struct UserUsage {
  std::string name;
  float weight = 1;
  bool active = false;
  int32_t active_apps = 0;
  int32_t waiting_apps = 0;
  /// The default partition, and those where the user holds or wants something.
  std::vector<UserPartitionUsage> partitions;
};

struct QueueUsage {
  /// The default partition, those that the queue is configured for, and those where it has held or wanted something.
  std::vector<PartitionUsage> partitions;
  /// In the whole subtree.
  int32_t applications = 0;
  /// For a leaf. `held_apps` are held back by `max-parallel-apps`.
  int32_t active_apps = 0;
  int32_t waiting_apps = 0;
  int32_t held_apps = 0;
  /// For a leaf, by name.
  std::vector<UserUsage> users;
};

QueueUsage report_queue(const State& state, QueueKey queue);

/// An application's allocated containers, in percent.
struct AppShares {
  float of_queue = 0;
  float of_cluster = 0;
};

AppShares report_shares(const State& state, AppKey app);

}  // namespace bobbin::scheduler

#pragma once

#include <array>
#include <cstdint>
#include <variant>

#include "conf/site/resource_spec.h"
#include "rm/service/service.h"
#include "scheduler/model/blocker.h"
#include "scheduler/queues/queue_tree.h"
#include "scheduler/report/quota_report.h"
#include "scheduler/report/usage_report.h"

namespace bobbin::webapp {

/// How many applications wait for each kind of `Blocker`.
using WaitCounts = std::array<int32_t, std::variant_size_v<Blocker>>;

/// Every queue's settings and use at one moment. Any thread may read it.
struct QueuesSnapshot {
  /// Of a queue and those below it.
  struct Counts {
    core::AppCounters applications;
    /// Applications with outstanding requests, and their users in each leaf.
    int32_t asking_apps = 0;
    int32_t asking_users = 0;
  };

  explicit QueuesSnapshot(const service::Service& service);
  /// Adds `counts`.
  void count_applications(const service::Service& service);
  /// Adds `waits`.
  void count_waits(const service::Service& service);

  Time taken;
  conf::ResourceSpec resources;
  Partitions partitions;
  scheduler::QueueTree tree;
  /// Depth first, each parent before its children.
  std::vector<QueueKey> order;
  KeyedVector<QueueKey, scheduler::QueueUsage> usage;
  KeyedVector<QueueKey, std::vector<scheduler::QuotaUsage>> quotas;
  KeyedVector<QueueKey, Counts> counts;
  /// For each leaf.
  KeyedVector<QueueKey, WaitCounts> waits;
};

/// The row of `rows` for the partition, or an empty one.
template <typename Row>
const Row& row_for(const std::vector<Row>& rows, PartitionKey partition) {
  static const Row nothing;
  for (const Row& row : rows) {
    if (row.partition == partition) return row;
  }
  return nothing;
}

/// The sum over all partitions.
template <typename Row>
scheduler::Usage total_usage(const std::vector<Row>& rows) {
  scheduler::Usage total;
  for (const Row& row : rows) total += row.usage;
  return total;
}

std::string_view to_string(scheduler::CapacityMode mode);
/// "75.0%", "2.0w" or "4096.0".
std::string vector_entry(const CapacityVector& vector, std::size_t type);

}  // namespace bobbin::webapp

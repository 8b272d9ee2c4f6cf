#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "scheduler/model/ids.h"
#include "scheduler/model/keys.h"
#include "scheduler/model/resource.h"

namespace bobbin::scheduler {

struct Submission {
  ApplicationId id;
  std::string_view user;
  /// For group quotas.
  std::span<const std::string> groups;
  /// From `Scheduler::open_queue`.
  QueueKey queue;
  /// Whether a mapping rule chose the queue. Leaves of a managed parent take nothing else.
  bool placed_by_rule = false;
  int32_t priority = 0;
  bool unmanaged = false;
  /// Normalised. An unmanaged master counts as the minimum allocation, whatever this says.
  Resource master_size;
  PartitionKey master_partition = kDefaultPartition;
};

}  // namespace bobbin::scheduler

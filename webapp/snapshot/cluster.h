#pragma once

#include <cstdint>

#include "rm/service/service.h"
#include "scheduler/model/calculator.h"
#include "scheduler/state/usage.h"
#include "webapp/snapshot/history.h"

namespace bobbin::webapp {

/// The figures of the cluster as a whole. Any thread may read them.
struct ClusterSnapshot {
  ClusterSnapshot(const service::Service& service, const History& history);

  core::AppCounters applications;
  core::NodeCounters nodes;
  /// Of the default partition.
  scheduler::Usage unlabelled;
  Resource available;
  /// Of all partitions.
  scheduler::Usage everywhere;
  Resource total;
  /// What the nodes say that their containers really use.
  Resource utilized;
  int64_t allocations_per_second = 0;
};

/// What a queue has left of its guarantee, as Hadoop's metrics count it: nothing of any type once the calculator finds
/// the guarantee used up.
Resource left_of_guarantee(const Calculator& calculator, const Resource& total, const Resource& guarantee,
                           const Resource& used);

}  // namespace bobbin::webapp

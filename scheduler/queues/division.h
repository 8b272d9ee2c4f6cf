#pragma once

#include "scheduler/model/partitions.h"
#include "scheduler/model/scheduler_spec.h"
#include "scheduler/model/slots.h"
#include "scheduler/queues/queue.h"

namespace bobbin::scheduler {

/// A parent whose capacities are up to date, and where its children are.
struct Family {
  const Queue& parent;
  Slots<QueueKey, Queue>& queues;
  const SchedulerSpec& spec;
  const Partitions& partitions;
};

// Each computes the capacities of the children, in all of their partitions.

/// Legacy queue mode: percentages and weights multiply down the tree as floats, and absolute resources shrink together
/// when they do not fit.
void divide_by_fractions(const Family& family);
/// Outside legacy queue mode: each resource type is divided by itself, in whole amounts. Absolute amounts are taken
/// first, percentages apply to what is left, and weights share the rest.
void divide_by_vectors(const Family& family);

/// Sets `capacity` and `maximum` to what the effective resources are of the parent's, taking shares of `total`.
void derive_fractions(QueueCapacity& row, const QueueCapacity& above, const Calculator& calculator,
                      const Resource& total);

}  // namespace bobbin::scheduler

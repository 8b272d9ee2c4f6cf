#pragma once

#include <span>

#include "scheduler/model/partitions.h"
#include "scheduler/model/problem.h"
#include "scheduler/model/scheduler_spec.h"
#include "scheduler/queues/queue.h"

namespace bobbin::scheduler {

using Siblings = std::span<const Queue* const>;

/// How `queues` state their capacities in the partitions of `parent`, as legacy queue mode sees it: by percentage,
/// weight or absolute resources, or mixed. No queues at all count as weighted.
CapacityMode common_mode(const Queue& parent, Siblings queues);

/// Legacy queue mode's rules for a parent's children: one mode, and capacities that add up.
void check_siblings(const Queue& parent, Siblings children, const SchedulerSpec& spec, const Partitions& partitions,
                    Problems& problems);

}  // namespace bobbin::scheduler

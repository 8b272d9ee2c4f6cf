#pragma once

#include <memory>

#include "scheduler/model/problem.h"
#include "scheduler/model/result.h"
#include "scheduler/placement/placement.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

// Keeps the running side in step with the queue tree, the labels and the cluster's size.

/// Call once, with the first tree.
void adopt_tree(State& state);
/// Returns the tree that it has replaced.
Result<QueueTree, Problems> reload_queues(State& state, std::shared_ptr<const SchedulerSpec> spec);
Result<QueueKey> open_queue(State& state, const Placement& placement);

/// A partition's total has changed. Unless a master waits, which a size along the way might admit, what follows depends
/// only on the last size. So it is put off, and any number of nodes can come and go for one pass over the tree.
void note_cluster_resized(State& state);
/// Makes that pass, if it is due.
void refresh_stale_capacities(State& state);
/// A label was added or removed.
void note_labels_changed(State& state);
void note_application_left(State& state, QueueKey leaf);

void expire_idle_queues(State& state);
void rebalance_managed_queues(State& state);

}  // namespace bobbin::scheduler

#pragma once

#include <memory>

#include "scheduler/queues/queue_tree.h"

namespace bobbin::scheduler {

// What a reload may do to the queues that exist. Each check adds its errors to `problems`.

/// For a path that both trees have.
void check_conversion(const Queue& before, const Queue& after, Problems& problems);
/// For a queue that stays what it was, a leaf or a parent.
void check_survivor(const Queue& before, const Queue& after, const SchedulerSpec& spec, Problems& problems);
/// For a queue of `old` whose path the new tree lacks.
void check_removal(const Queue& before, const QueueTree& old, const SchedulerSpec& spec, Problems& problems);
/// For a managed parent that both trees have.
void check_room_for_leaves(const QueueTree& old, QueueKey parent, const Queue& after, Problems& problems);

/// `loaded`, with the running values of the settings that only a start reads.
std::shared_ptr<const SchedulerSpec> keep_start_settings(const SchedulerSpec& running,
                                                         std::shared_ptr<const SchedulerSpec> loaded);

}  // namespace bobbin::scheduler

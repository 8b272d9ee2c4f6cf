#pragma once

#include "rm/core/cluster.h"

namespace bobbin::core {

/// Acts on what the scheduler has decided. Call it before the scheduler is changed again, so that its keys are good.
void absorb_scheduler_events(Cluster& cluster, Time now);

/// Hands a container to its master, who must now start it in time. False unless `application` was waiting to hear of
/// it.
bool acquire_container(Cluster& cluster, AppHandle application, ContainerKey key, Time now);
/// Takes a container from its application, and has its node kill it.
void end_container(Cluster& cluster, ContainerKey key, EndCause cause, Time now);

// What nodes report. The caller keeps the node's lists.

void on_container_launch(Cluster& cluster, ContainerKey key);
void on_container_exit(Cluster& cluster, ContainerKey key, const ContainerExit& exit, Time now);

/// Lets the nodes forget these containers, and empties the list.
void acknowledge(Cluster& cluster, std::vector<Completion>& completions);

}  // namespace bobbin::core

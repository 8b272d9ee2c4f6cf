#pragma once

#include <optional>

#include "rm/core/cluster.h"

namespace bobbin::core {

// Every key is of a container that its application holds.

/// Asks the scheduler for the room. `size` must be no smaller than the container in any type.
void request_increase(Cluster& cluster, ContainerKey key, const Resource& size, Time now);
/// Takes effect at once. `size` must be no larger than the container in any type.
void decrease(Cluster& cluster, ContainerKey key, const Resource& size, Time now);
/// Gives the container its next version, for its master to hear of. Empty unless `application` has yet to hear of a
/// change to it.
std::optional<ResizeKind> announce_resize(Cluster& cluster, AppHandle application, ContainerKey key, Time now);

void on_container_grown(Cluster& cluster, ContainerKey key, Time now);
/// Its node has let it grow to `size`.
void confirm_size(Cluster& cluster, ContainerKey key, const Resource& size);
/// The master never took an increase to the node.
void take_back_increase(Cluster& cluster, ContainerKey key, Time now);
void drop_resize(Cluster& cluster, ContainerKey key);

}  // namespace bobbin::core

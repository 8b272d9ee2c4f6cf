#pragma once

#include "rm/service/context.h"

namespace bobbin::service {

/// Describes and signs a container that its application holds. Reuses the memory that `grant` has.
void write_grant(const Context& context, ContainerKey key, Time now, Grant& grant);
Grant make_grant(const Context& context, ContainerKey key, Time now);

/// Does nothing if the container has ended meanwhile.
void start_master(Context& context, const ContainerId& container, Time now);
/// Gives a node that takes no calls the masters that wait for it.
void hand_over_masters(Context& context, core::NodeHandle handle, std::vector<MasterLaunch>& launches, Time now);
void stop_master(Context& context, const core::Effects::MasterStop& stop);

}  // namespace bobbin::service

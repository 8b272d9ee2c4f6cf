#pragma once

#include "rm/core/cluster.h"

namespace bobbin::core {

/// Asks for the container of the current attempt's master, away from nodes where earlier ones failed.
void ask_for_master(Cluster& cluster, Application& application);
/// Remembers the node, if the way in which the master ended may be its fault.
void note_master_failure(Application& application, const MasterExit& master);

}  // namespace bobbin::core

#pragma once

#include "rm/sim/cluster/door.h"

namespace bobbin::sim {

/// How this player's calls reach the service. `play` and `play_thrift` differ only in this function.
std::unique_ptr<Door> open_door(service::Service& service);

}  // namespace bobbin::sim

#pragma once

#include "scheduler/model/keys.h"

namespace bobbin::core {

// The scheduler has keys only for what it schedules. These also cover finished applications and unusable nodes.

using AppHandle = Key<struct AppHandleTag>;
using NodeHandle = Key<struct NodeHandleTag>;

}  // namespace bobbin::core

#pragma once

#include <map>

#include "scheduler/model/ids.h"
#include "scheduler/model/time.h"

namespace bobbin::scheduler {

/// What preemption keeps from one round to the next.
struct PreemptionMemory {
  /// When each chosen container's master was first warned.
  std::map<ContainerId, Time> warned;
};

}  // namespace bobbin::scheduler

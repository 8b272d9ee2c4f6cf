#pragma once

#include <map>

#include "scheduler/model/ids.h"
#include "scheduler/model/time.h"

namespace bobbin::scheduler {

/// What preemption keeps from one round to the next.
struct PreemptionMemory {
  struct Warning {
    Time first_given;
    /// The longest wait that it has been given with.
    Duration wait{};
  };

  std::map<ContainerId, Warning> warned;
};

}  // namespace bobbin::scheduler

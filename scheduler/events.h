#pragma once

#include <cstdint>
#include <vector>

#include "scheduler/model/keys.h"

namespace bobbin::scheduler {

/// Something that the scheduler decided, and that the life cycles must act on.
struct Event {
  enum class Kind : uint8_t {
    /// A new container. `Container::is_master` tells whom it is for.
    kGranted,
    /// A container got the size that `Scheduler::grow_container` asked for.
    kGrown,
    /// The container will be preempted unless its master gives room up. Repeated while that stays so.
    kPreemptionWarning,
    // After these three the application no longer holds the container.
    kPreempted,
    kEndedWithNode,
    kEndedWithAttempt,
  };

  Kind kind;
  ContainerKey container;
};

using Events = std::vector<Event>;

}  // namespace bobbin::scheduler

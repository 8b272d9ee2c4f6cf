#pragma once

#include <cstdint>

#include "scheduler/model/resource.h"

namespace bobbin::scheduler {

/// What an application, a user or a queue holds and wants in one partition; or a change to that.
struct Usage {
  /// Without reservations.
  int32_t containers = 0;
  int32_t reservations = 0;
  int64_t pending_containers = 0;
  /// Containers and reservations together: this is what limits compare.
  Resource used;
  Resource pending;
  Resource reserved;
  /// The masters of activated applications, whether they run yet or not.
  Resource masters;

  Resource allocated() const { return used - reserved; }

  Usage& operator+=(const Usage& change) {
    used += change.used;
    reserved += change.reserved;
    pending += change.pending;
    masters += change.masters;
    containers += change.containers;
    reservations += change.reservations;
    pending_containers += change.pending_containers;
    return *this;
  }
  bool operator==(const Usage&) const = default;
};

}  // namespace bobbin::scheduler

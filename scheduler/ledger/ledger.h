#pragma once

#include <string>
#include <vector>

#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// The one way in which usage changes: for the application, its user, its quotas and every queue up to the root. It
/// also moves them in their rankings.
void book(State& state, AppKey app, PartitionKey partition, const Usage& change);

// What to book for one thing, with `sign` 1 as it comes and -1 as it goes.

inline Usage container_usage(const Resource& size, int sign) { return {.containers = sign, .used = size * sign}; }
inline Usage reservation_usage(const Resource& size, int sign) {
  return {.reservations = sign, .used = size * sign, .reserved = size * sign};
}
inline Usage pending_usage(const Resource& size, int64_t count) {
  return {.pending_containers = count, .pending = size * count};
}
inline Usage master_usage(const Resource& size, int sign) { return {.masters = size * sign}; }

/// Recounts the ledger from the containers, reservations and requests, and rebuilds the rankings. Returns a line for
/// each thing that differs from what is kept.
std::vector<std::string> audit(const State& state);

}  // namespace bobbin::scheduler

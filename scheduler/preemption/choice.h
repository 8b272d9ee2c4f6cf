#pragma once

#include <cstdint>
#include <vector>

#include "scheduler/model/keys.h"
#include "scheduler/model/time.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// Why a container is to go. A round takes the grounds in this order.
enum class Ground : uint8_t {
  /// It keeps a queue of higher priority from the node that this has reserved.
  kQueuePriority,
  /// Its queue owes room, and it stands in the way of a reservation.
  kReservation,
  /// Its queue holds what another is guaranteed, or more than its own maximum.
  kGuarantee,
  /// Its queue holds more than its part of what is left once all guarantees are met.
  kBalance,
  /// Another application of its queue has a better claim.
  kWithinQueue,
};

struct Victim {
  ContainerKey container;
  Ground ground;
};

struct ReservationMove {
  NodeKey from;
  NodeKey to;
};

/// What one round wants done.
struct PreemptionChoice {
  std::vector<Victim> victims;
  /// To be made in this order.
  std::vector<ReservationMove> moves;
  /// Reservations hold no work, so these nodes lose theirs without a warning.
  std::vector<NodeKey> unreserved;
};

/// Looks neither at earlier warnings nor at `observe_only`. The capacities must be up to date.
PreemptionChoice choose_victims(const State& state, Time now);

}  // namespace bobbin::scheduler

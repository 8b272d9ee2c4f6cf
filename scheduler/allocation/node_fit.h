#pragma once

#include <cstdint>
#include <optional>

#include "scheduler/allocation/proposal.h"
#include "scheduler/model/blocker.h"
#include "scheduler/model/result.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// What the limits above a request leave for it.
struct Allowance {
  /// Below the leaf's limit. A larger container must give up a reservation.
  Resource headroom;
  /// By how much its user is over the limit, which a reservation must make up for too.
  Resource user_excess;
};

/// One request before one node.
struct Candidate {
  AppKey app;
  const RequestKey& key;
  const Request& request;
  NodeKey node;
  /// Including this one.
  int64_t offers = 0;
  /// Null if the node is reserved for this request: the limits were checked when it was.
  const Allowance* allowance = nullptr;
};

/// A container or a reservation at the closest locality that the request will take there.
Result<Grant, Blocker> fit_on_node(const State& state, const Candidate& candidate);

/// What `fit_on_node` would accept, for a request that names no place.
Takes nodes_taken(const State& state, const Application& app, const Request& request, const Allowance& allowance);

/// A request holds as many reservations as it wants containers, and more the longer those go unfulfilled.
std::optional<Blocker> check_reservation_count(const State& state, const Application& app, const Request& request,
                                               const Resource& size);

}  // namespace bobbin::scheduler

#include "scheduler/containers/reservations.h"

#include <algorithm>

#include "scheduler/ledger/ledger.h"
#include "scheduler/nodes/node_room.h"

namespace bobbin::scheduler {
namespace {

Request& attach_reservation(State& state, NodeKey node, const Reservation& reservation) {
  state.nodes[node].reservation = reservation;
  note_room(state, node);
  Request& request = state.apps[reservation.app].request(reservation.request);
  const auto ordinal = [&](NodeKey key) { return state.nodes[key].ordinal; };
  request.reserved.insert(std::ranges::lower_bound(request.reserved, ordinal(node), {}, ordinal), node);
  return request;
}

Reservation detach_reservation(State& state, NodeKey node) {
  const Reservation reservation = *std::exchange(state.nodes[node].reservation, std::nullopt);
  note_room(state, node);
  std::erase(state.apps[reservation.app].request(reservation.request).reserved, node);
  return reservation;
}

}  // namespace

void reserve(State& state, NodeKey node, const Reservation& reservation) {
  attach_reservation(state, node, reservation).re_reservations = 0;
  book(state, reservation.app, state.nodes[node].partition, reservation_usage(reservation.size, 1));
  ++state.totals.reservations;
}

Reservation take_reservation(State& state, NodeKey node) {
  const Reservation reservation = detach_reservation(state, node);
  state.apps[reservation.app].request(reservation.request).re_reservations = 0;
  return reservation;
}

void cancel_reservation(State& state, NodeKey node) {
  if (!state.nodes[node].reservation) return;
  const Reservation reservation = take_reservation(state, node);
  book(state, reservation.app, state.nodes[node].partition, reservation_usage(reservation.size, -1));
}

void move_reservation(State& state, NodeKey from, NodeKey to) {
  attach_reservation(state, to, detach_reservation(state, from));
}

std::vector<NodeKey> reserved_nodes(const Application& app) {
  std::vector<NodeKey> nodes;
  for (const auto* requests : {&app.requests, &app.dormant}) {
    for (const auto& [key, request] : *requests)
      nodes.insert(nodes.end(), request.reserved.begin(), request.reserved.end());
  }
  return nodes;
}

}  // namespace bobbin::scheduler

// Containers chosen by age alone may free a little on many nodes, and never enough on one for a large container. This
// has the debts paid where they clear a node for its reservation.

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "scheduler/preemption/division.h"
#include "scheduler/preemption/round.h"

namespace bobbin::scheduler::preemption {
namespace {

/// Null if the container's leaf has no standing in the node's partition.
Resource* debt_behind(Round& round, const Container& container) {
  const State& state = round.state;
  const auto standings =
      std::ranges::find(round.partitions, state.nodes[container.node].partition, &Standings::partition);
  Standing* row = standings == round.partitions.end() ? nullptr : standings->find(state.apps[container.app].queue);
  return row == nullptr ? nullptr : &row->owed;
}

enum class Charging : uint8_t { kEstimate, kForReal };

/// The workers that must go, besides those taken already, for the node's reservation to fit: those with the highest ids
/// that their queues owe in full. Nothing if they do not suffice. An estimate sets each against the whole debt.
std::optional<std::vector<ContainerKey>> clear_node(Round& round, const Node& node, Charging charging) {
  const State& state = round.state;
  const Calculator& calculator = state.calculator();
  Resource room = room_in_sight(state, node) + node.killable;
  std::vector<ContainerKey> workers = workers_on(state, node);
  std::erase_if(workers, [&](ContainerKey key) { return state.containers[key].killable; });
  std::ranges::sort(workers, std::greater<>(), [&](ContainerKey key) { return state.containers[key].id; });

  std::vector<ContainerKey> victims;
  for (const ContainerKey key : workers) {
    if (calculator.fits(node.reservation->size, room)) break;
    const Container& container = state.containers[key];
    Resource* debt = debt_behind(round, container);
    if (debt == nullptr || !calculator.fits(container.size, min_each(*debt, round.budget))) continue;
    if (charging == Charging::kForReal) {
      *debt -= container.size;
      round.budget -= container.size;
    }
    room += container.size;
    if (!round.has_taken(key)) victims.push_back(key);
  }
  if (calculator.fits(node.reservation->size, room)) return victims;
  if (charging == Charging::kForReal) {
    // As in Hadoop, the budget stays spent.
    for (const ContainerKey key : victims) *debt_behind(round, state.containers[key]) += state.containers[key].size;
  }
  return std::nullopt;
}

}  // namespace

void choose_for_reservations(Round& round) {
  const State& state = round.state;
  for (Standings& standings : round.partitions) divide(state, {.for_reservations = true}, round.budget, standings);

  // The nodes that lose the least for what they gain come first.
  std::vector<std::pair<float, NodeKey>> costs;
  for (const NodeKey key : nodes_in_order(state)) {
    if (!round.keeps_reservation(key)) continue;
    const Node& node = state.nodes[key];
    const auto victims = clear_node(round, node, Charging::kEstimate);
    if (!victims) continue;
    Resource lost;
    for (const ContainerKey victim : *victims) lost += state.containers[victim].size;
    costs.emplace_back(state.calculator().ratio(lost, node.reservation->size), key);
  }
  std::ranges::stable_sort(costs, {}, &std::pair<float, NodeKey>::first);

  for (const auto& [cost, key] : costs) {
    const auto victims = clear_node(round, state.nodes[key], Charging::kForReal);
    if (!victims) continue;
    for (const ContainerKey victim : *victims) round.take_container(victim, Ground::kReservation);
  }
}

}  // namespace bobbin::scheduler::preemption

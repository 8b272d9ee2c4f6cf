#include "scheduler/preemption/round.h"

#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>

namespace bobbin::scheduler::preemption {

Round::Round(const State& of, std::vector<Standings> contested)
    : state(of),
      partitions(std::move(contested)),
      budget(scale_down(of.partitions.cluster_total, of.spec().preemption.total_per_round)) {}

void Round::take_container(ContainerKey key, Ground ground) {
  const Container& container = state.containers[key];
  taken_.insert(key);
  choice.victims.push_back({key, ground});
  losses_.edit(state.apps[container.app].queue)
      .push_back({container.app, container.size, state.nodes[container.node].partition, container.requested_partition});
}

void Round::take_reservation(NodeKey key) {
  const Node& node = state.nodes[key];
  const Reservation& reservation = *node.reservation;
  drop_reservation(key);
  losses_.edit(state.apps[reservation.app].queue)
      .push_back({reservation.app, reservation.size, node.partition, reservation.requested_partition});
}

void Round::drop_reservation(NodeKey key) {
  vacated_.insert(key);
  choice.unreserved.push_back(key);
}

void Round::move_reservation(NodeKey from, NodeKey to) {
  vacated_.insert(from);
  choice.moves.push_back({from, to});
}

bool Round::charge(Resource& debt, const Resource& size, bool conservative) {
  const Calculator& calculator = state.calculator();
  if (!calculator.any_positive(debt) || !calculator.fits(size, budget)) return false;
  const bool helps =
      conservative ? calculator.all_positive(debt) : state.compare(max_each(debt - size, {}), max_each(debt, {})) < 0;
  if (!helps) return false;
  debt = state.greater({}, debt - size);
  budget -= size;
  return true;
}

void credit_unless_it_settles(const State& state, const Loss& loss, Resource& debt) {
  if (state.calculator().compare(state.partitions[loss.partition].total, debt, loss.size) > 0) debt -= loss.size;
}

std::vector<ContainerKey> expendable_first(const Round& round, const Application& app) {
  const auto& containers = round.state.containers;
  std::vector<ContainerKey> keys = app.containers;
  std::erase_if(keys, [&](ContainerKey key) { return containers[key].killable || round.has_taken(key); });
  std::ranges::sort(keys, std::greater<>(),
                    [&](ContainerKey key) { return std::tie(containers[key].request, containers[key].id); });
  return keys;
}

std::vector<NodeKey> nodes_in_order(const State& state) {
  std::vector<NodeKey> keys = state.nodes.keys();
  std::ranges::sort(keys, {}, [&](NodeKey key) { return state.nodes[key].ordinal; });
  return keys;
}

Resource room_in_sight(const State& state, const Node& node) {
  Resource room = node.free();
  for (const ContainerKey key : node.containers) {
    if (!state.containers[key].held) room += state.containers[key].size;
  }
  return room;
}

std::vector<ContainerKey> workers_on(const State& state, const Node& node) {
  std::vector<ContainerKey> keys = node.containers;
  std::erase_if(keys, [&](ContainerKey key) { return !state.containers[key].held || state.containers[key].is_master; });
  return keys;
}

}  // namespace bobbin::scheduler::preemption

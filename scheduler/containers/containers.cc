#include "scheduler/containers/containers.h"

#include <algorithm>
#include <array>

#include "scheduler/applications/requests.h"
#include "scheduler/containers/reservations.h"
#include "scheduler/ledger/ledger.h"
#include "scheduler/nodes/node_room.h"
#include "scheduler/order/queue_order.h"
#include "scheduler/order/replay.h"
#include "scheduler/state/prefetch.h"

namespace bobbin::scheduler {
namespace {

RequestKey growth_key(const Container& container, ContainerKey key) {
  return {true, container.request.priority, container.request.id, key};
}

void withdraw_growth(State& state, ContainerKey key) {
  const Container& container = state.containers[key];
  const Application& app = state.apps[container.app];
  if (!app.has_asked_to_grow) return;
  const RequestKey request_key = growth_key(container, key);
  const Request* request = app.find_request(request_key);
  if (request == nullptr) return;
  for (const NodeKey node : std::vector(request->reserved)) cancel_reservation(state, node);
  drop_request(state, container.app, request_key);
}

void vacate(State& state, ContainerKey key) {
  Container& container = state.containers[key];
  if (!std::exchange(container.on_node, false)) return;
  Node& node = state.nodes[container.node];
  node.containers.erase(std::ranges::find(node.containers, key));
  node.allocated -= container.size;
  note_room(state, container.node);
}

}  // namespace

ContainerKey add_container(State& state, Container container) {
  std::vector<ContainerKey>& held = state.apps[container.app].containers;
  container.position = static_cast<uint32_t>(held.size());
  const ContainerKey key = state.containers.add(container);
  held.push_back(key);
  Node& node = state.nodes[container.node];
  node.containers.push_back(key);
  node.allocated += container.size;
  note_room(state, container.node);
  ++state.totals.allocations;
  return key;
}

void prefetch_release(const State& state, ContainerKey key) {
  const Container& container = state.containers[key];
  if (!container.held) return;
  const Application& app = state.apps[container.app];
  prefetch(app.id, app.stage);
  prefetch(app.quotas.accounts, app.containers);
  prefetch_accounts(state, app);
  prefetch_line(&app.containers.back());
  prefetch_line(&app.containers[container.position]);
  prefetch_line(&state.replays[state.nodes[container.node].partition][app.queue]);
}

void release_container(State& state, ContainerKey key) {
  Container& container = state.containers[key];
  if (!container.held) return;
  Application& app = state.apps[container.app];
  const PartitionKey partition = state.nodes[container.node].partition;
  prefetch_line(&state.containers[app.containers.back()].position);
  prefetch_queue_in(state, app.queue, partition);
  set_killable(state, key, false);
  withdraw_growth(state, key);
  container.held = false;
  state.containers[app.containers.back()].position = container.position;
  app.containers[container.position] = app.containers.back();
  app.containers.pop_back();
  book(state, container.app, partition, container_usage(container.size, -1));
  ++state.totals.releases;
  if (!container.acquired && app.stage != Stage::kNoAttempt) ask_again(state, container);
  if (!container.launched) vacate(state, key);
}

void finish_container(State& state, ContainerKey key) {
  release_container(state, key);
  vacate(state, key);
}

void grow_container(State& state, ContainerKey key, const Resource& size) {
  withdraw_growth(state, key);
  const Container& container = state.containers[key];
  const Want lacking{max_each(size, container.size) - container.size, 1, false};
  if (!state.calculator().any_positive(lacking.size)) {
    resize_container(state, key, lacking.size);
    state.events.push_back({Event::Kind::kGrown, key});
    return;
  }
  const Node& node = state.nodes[container.node];
  const RequestKey request = growth_key(container, key);
  const std::array<Ask, 3> asks{{{request, node.name, lacking},
                                 {request, node.rack, lacking},
                                 {request, kAnywhere, lacking, container.requested_partition}}};
  state.apps[container.app].has_asked_to_grow = true;
  set_asks(state, container.app, asks);
}

void shrink_container(State& state, ContainerKey key, const Resource& size) {
  withdraw_growth(state, key);
  resize_container(state, key, size - state.containers[key].size);
}

void resize_container(State& state, ContainerKey key, const Resource& change) {
  set_killable(state, key, false);
  Container& container = state.containers[key];
  container.size += change;
  state.nodes[container.node].allocated += change;
  note_room(state, container.node);
  book(state, container.app, state.nodes[container.node].partition, {.used = change});
}

void end_container(State& state, ContainerKey key, Event::Kind why) {
  if (!state.containers[key].held) return;
  release_container(state, key);
  state.events.push_back({why, key});
  if (why == Event::Kind::kPreempted) ++state.totals.preemptions;
}

void preempt(State& state, ContainerKey key) {
  if (state.spec().preemption.lazy) {
    set_killable(state, key, true);
  } else {
    end_container(state, key, Event::Kind::kPreempted);
  }
}

void set_killable(State& state, ContainerKey key, bool killable) {
  Container& container = state.containers[key];
  if (!container.held || std::exchange(container.killable, killable) == killable) return;
  const Resource change = killable ? container.size : -container.size;
  Node& node = state.nodes[container.node];
  node.killable += change;
  const QueueKey leaf = state.apps[container.app].queue;
  end_replay(state, leaf);
  for (QueueKey queue = leaf; queue; queue = state.queues[queue].parent) {
    state.queues.edit(queue).killable.edit(node.partition) += change;
  }
  rank_path(state, leaf);
  ++state.changes;
}

}  // namespace bobbin::scheduler

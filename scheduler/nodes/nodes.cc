#include "scheduler/nodes/nodes.h"

#include <algorithm>
#include <vector>

#include "scheduler/cluster/queue_changes.h"
#include "scheduler/containers/containers.h"
#include "scheduler/containers/reservations.h"
#include "scheduler/ledger/ledger.h"
#include "scheduler/ledger/members.h"
#include "scheduler/nodes/node_room.h"

namespace bobbin::scheduler {
namespace {

/// Adds the node to the totals, or takes it out of them.
void count_node(State& state, NodeKey key, int sign) {
  const Node& node = state.nodes[key];
  Partition& partition = state.partitions.edit(node.partition);
  partition.total += node.total * sign;
  partition.nodes += sign;
  state.partitions.cluster_total += node.total * sign;
  if (sign > 0) {
    state.largest_node = max_each(state.largest_node, node.total);
    note_room(state, key);
  } else {
    state.node_indexes.edit(node.partition).remove(key);
  }
}

/// After a node has gone or shrunk.
void find_largest_node(State& state) {
  const Resource before = std::exchange(state.largest_node, {});
  for (NodeKey key{0}; key.index < state.nodes.bound() && state.largest_node != before; ++key.index) {
    if (state.nodes.contains(key)) state.largest_node = max_each(state.largest_node, state.nodes[key].total);
  }
}

/// The containers that must go for the node to fit its size: workers before masters, the newest first.
std::vector<ContainerKey> excess_containers(const State& state, const Node& node) {
  std::vector<ContainerKey> candidates(node.containers.rbegin(), node.containers.rend());
  std::ranges::stable_partition(candidates, [&](ContainerKey key) { return !state.containers[key].is_master; });
  std::vector<ContainerKey> excess;
  Resource free = node.free();
  for (const ContainerKey key : candidates) {
    if (state.calculator().fits({}, free)) break;
    free += state.containers[key].size;
    if (state.containers[key].held) excess.push_back(key);
  }
  return excess;
}

void move_to_partition(State& state, ContainerKey key, PartitionKey from, PartitionKey to) {
  const Container& container = state.containers[key];
  if (!container.held) return;
  set_killable(state, key, false);
  book(state, container.app, from, container_usage(container.size, -1));
  book(state, container.app, to, container_usage(container.size, 1));
  if (!container.is_master) return;
  Application& app = state.apps[container.app];
  count_stage(state, app, app.stage, -1);
  const PartitionKey counted_in = std::exchange(app.master_partition, to);
  count_stage(state, app, app.stage, 1);
  if (app.stage != Stage::kActive) return;
  book(state, container.app, counted_in, master_usage(app.master_size, -1));
  book(state, container.app, to, master_usage(app.master_size, 1));
}

}  // namespace

NodeKey add_node(State& state, const NodeId& id, std::string_view rack, const Resource& total, PartitionKey partition,
                 Time now) {
  const NodeKey key = state.nodes.add({
      .id = id,
      .name = state.spec().port_in_node_name ? to_string(id) : id.host,
      .rack = std::string(rack),
      .partition = partition,
      .ordinal = ++state.next_ordinal,
      .total = total,
      .last_heartbeat = now,
      .last_heartbeat_number = state.totals.heartbeats,
  });
  state.nodes_by_name[state.nodes[key].name].push_back(key);
  ++state.rack_sizes[state.nodes[key].rack];
  count_node(state, key, 1);
  note_cluster_resized(state);
  return key;
}

void remove_node(State& state, NodeKey key) {
  const Node& node = state.nodes[key];
  for (const ContainerKey container : std::vector(node.containers)) {
    end_container(state, container, Event::Kind::kEndedWithNode);
    finish_container(state, container);
  }
  cancel_reservation(state, key);
  count_node(state, key, -1);
  const auto namesakes = state.nodes_by_name.find(node.name);
  std::erase(namesakes->second, key);
  if (namesakes->second.empty()) state.nodes_by_name.erase(namesakes);
  if (--state.rack_sizes[node.rack] == 0) state.rack_sizes.erase(node.rack);
  state.nodes.erase(key);
  find_largest_node(state);
  note_cluster_resized(state);
}

void resize_node(State& state, NodeKey key, const Resource& total, std::optional<Duration> overcommit_timeout,
                 Time now) {
  Node& node = state.nodes[key];
  if (node.total != total) {
    cancel_reservation(state, key);
    count_node(state, key, -1);
    const bool shrinks = !std::exchange(node.total, total).fits_in(total);
    count_node(state, key, 1);
    if (shrinks) find_largest_node(state);
    if (overcommit_timeout) node.overcommit_deadline = now + *overcommit_timeout;
    if (node.overcommit_deadline > now) {
      for (const ContainerKey excess : excess_containers(state, node)) {
        state.events.push_back({Event::Kind::kPreemptionWarning, excess});
      }
    }
  }
  note_cluster_resized(state);
  if (!overcommit_timeout) return;
  refresh_stale_capacities(state);
  enforce_node_size(state, key, now);
}

void relabel_node(State& state, NodeKey key, PartitionKey partition) {
  Node& node = state.nodes[key];
  cancel_reservation(state, key);
  for (const ContainerKey container : node.containers) move_to_partition(state, container, node.partition, partition);
  count_node(state, key, -1);
  node.partition = partition;
  count_node(state, key, 1);
  note_cluster_resized(state);
}

void enforce_node_size(State& state, NodeKey key, Time now) {
  const Node& node = state.nodes[key];
  if (!node.overcommit_deadline || now < *node.overcommit_deadline || state.calculator().fits({}, node.free())) return;
  for (const ContainerKey excess : excess_containers(state, node)) preempt(state, excess);
}

}  // namespace bobbin::scheduler

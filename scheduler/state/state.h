#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scheduler/events.h"
#include "scheduler/model/names.h"
#include "scheduler/model/partitions.h"
#include "scheduler/model/scheduler_spec.h"
#include "scheduler/model/slots.h"
#include "scheduler/nodes/node_index.h"
#include "scheduler/preemption/memory.h"
#include "scheduler/queues/queue_tree.h"
#include "scheduler/state/application.h"
#include "scheduler/state/container.h"
#include "scheduler/state/node.h"
#include "scheduler/state/queue_state.h"
#include "scheduler/state/replay.h"

namespace bobbin::scheduler {

/// Since the start.
struct Totals {
  int64_t allocations = 0;
  int64_t releases = 0;
  int64_t reservations = 0;
  int64_t fulfilled_reservations = 0;
  int64_t preemptions = 0;
  int64_t heartbeats = 0;
};

struct UserState {
  int32_t runnable_apps = 0;
  /// Its applications that `max-parallel-apps` holds back, in any queue, oldest attempt first.
  std::vector<AppKey> held;
};

/// A lane in which nothing can be placed until `State::changes` moves on from the number noted. 0 is no note.
struct Standstill {
  /// Whatever the node, and with no offer to count.
  uint64_t on_heartbeat = 0;
  uint64_t between_heartbeats = 0;
};

/// Everything that the scheduler knows. It can be copied, and the copy is independent. The folders beside this one
/// hold the functions that read and change it.
struct State {
  Partitions partitions;
  QueueTree tree;
  KeyedVector<QueueKey, QueueRuntime> queues;
  /// The default partition's lane, and the one or two of each label that exists.
  std::vector<Lane> lanes;

  Names<UserKey> user_names;
  KeyedVector<UserKey, UserState> users;
  Slots<MemberKey, Member> members;
  Slots<AppKey, Application> apps;
  Slots<ContainerKey, Container> containers;
  QuotaBooks quotas;

  Slots<NodeKey, Node> nodes;
  /// By `Node::name` and by `Node::rack`.
  TextMap<std::vector<NodeKey>> nodes_by_name;
  TextMap<int32_t> rack_sizes;
  /// Kept only while `SchedulerSpec::chooses_nodes`.
  KeyedVector<PartitionKey, NodeIndex> node_indexes;
  /// The most of each type that a node has.
  Resource largest_node;

  Time started;
  int64_t epoch = 0;
  uint64_t next_ordinal = 0;
  /// Those that wait for a master limit, in any leaf.
  int32_t waiting_apps = 0;
  /// The cluster's size has changed, and the queues have yet to take that in: see `note_cluster_resized`.
  bool capacities_are_stale = false;
  /// Counts up with every change that could let a request through.
  uint64_t changes = 1;
  KeyedVector<LaneKey, Standstill> standstills;
  /// The number of the latest offer.
  uint64_t offers = 0;
  KeyedVector<PartitionKey, KeyedVector<QueueKey, Replay>> replays;

  PreemptionMemory preemption;
  Totals totals;
  Events events;

  const SchedulerSpec& spec() const { return tree.spec(); }
  const Calculator& calculator() const { return spec().calculator; }
  /// Compares two sizes as shares of the whole cluster.
  int compare(const Resource& left, const Resource& right) const {
    return calculator().compare(partitions.cluster_total, left, right);
  }
  Resource lesser(const Resource& left, const Resource& right) const {
    return compare(left, right) <= 0 ? left : right;
  }
  Resource greater(const Resource& left, const Resource& right) const {
    return compare(left, right) >= 0 ? left : right;
  }

  /// False until lazy preemption first marks a container.
  bool may_have_killable() const { return queues[QueueTree::root()].killable.bound() > 0; }
  const Usage& usage(QueueKey queue, PartitionKey partition) const { return queues[queue].usage[partition]; }
  const LeafState& leaf(QueueKey queue) const { return queues[queue].leaf; }
  LeafState& edit_leaf(QueueKey queue) { return queues.edit(queue).leaf; }
};

}  // namespace bobbin::scheduler

#pragma once

#include <set>
#include <vector>

#include "scheduler/preemption/choice.h"
#include "scheduler/preemption/standings.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler::preemption {

/// A container or a reservation that a round has taken from a leaf.
struct Loss {
  AppKey app;
  Resource size;
  /// Of its node.
  PartitionKey partition;
  PartitionKey requested_partition;
};

/// A choice in the making. Each ground adds to it in turn.
class Round {
 public:
  Round(const State& of, std::vector<Standings> contested);

  const State& state;
  std::vector<Standings> partitions;
  /// What may still be taken.
  Resource budget;
  PreemptionChoice choice;

  /// These two leave the budget to the caller.
  void take_container(ContainerKey key, Ground ground);
  void take_reservation(NodeKey key);
  /// Ends a reservation without counting that as a loss.
  void drop_reservation(NodeKey key);
  bool has_taken(ContainerKey key) const { return taken_.contains(key); }
  /// Whether the node's reservation stays where it is, so far.
  bool keeps_reservation(NodeKey key) const { return state.nodes[key].reservation && !vacated_.contains(key); }
  void move_reservation(NodeKey from, NodeKey to);
  const std::vector<Loss>& losses(QueueKey leaf) const { return losses_[leaf]; }

  /// Takes `size` off the debt and the budget, unless it is beyond the budget or does nothing for the debt. A debt that
  /// is paid becomes zero. `conservative` counts it as beyond help once any one type of it is paid.
  bool charge(Resource& debt, const Resource& size, bool conservative);

 private:
  std::set<ContainerKey> taken_;
  std::set<NodeKey> vacated_;
  KeyedVector<QueueKey, std::vector<Loss>> losses_;
};

/// Takes an earlier loss off a debt, but as in Hadoop only if some of the debt remains.
void credit_unless_it_settles(const State& state, const Loss& loss, Resource& debt);

/// The application's containers that are neither taken nor killable, in the order in which they go: those of the
/// request that is served last, and of those the newest.
std::vector<ContainerKey> expendable_first(const Round& round, const Application& app);

/// First registered first.
std::vector<NodeKey> nodes_in_order(const State& state);
/// What is free on the node, or will be once the containers that nobody holds any more have exited.
Resource room_in_sight(const State& state, const Node& node);
/// The held containers on the node that are not masters, oldest first.
std::vector<ContainerKey> workers_on(const State& state, const Node& node);

// The grounds. Each has a file of its own.

void choose_for_queue_priority(Round& round, Time now);
void choose_for_reservations(Round& round);
/// For `Ground::kGuarantee` or `Ground::kBalance`.
void choose_between_queues(Round& round, Ground ground);
/// Follows `choose_between_queues`.
void choose_within_queues(Round& round);

}  // namespace bobbin::scheduler::preemption

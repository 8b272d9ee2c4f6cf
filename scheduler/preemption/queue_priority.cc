// A queue below its guarantee, whose reservation has waited too long, clears the node of workers from queues of lower
// priority, even if those are within their own guarantees.

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "scheduler/preemption/round.h"

namespace bobbin::scheduler::preemption {
namespace {

/// Two leaves have the priorities of their ancestors where their paths part.
bool outranks(const State& state, QueueKey claimant, QueueKey other) {
  const QueueTree& tree = state.tree;
  if (tree[claimant].detached || tree[other].detached) return false;
  while (tree[claimant].depth > tree[other].depth) claimant = tree[claimant].parent;
  while (tree[other].depth > tree[claimant].depth) other = tree[other].parent;
  while (tree[claimant].parent != tree[other].parent) {
    claimant = tree[claimant].parent;
    other = tree[other].parent;
  }
  return sibling_priority(state, claimant) > sibling_priority(state, other);
}

bool outranks_any(const State& state, QueueKey leaf) {
  if (state.tree[leaf].detached) return false;
  for (QueueKey queue = leaf; queue != QueueTree::root(); queue = state.tree[queue].parent) {
    const int32_t priority = sibling_priority(state, queue);
    const auto is_lower = [&](QueueKey sibling) { return sibling_priority(state, sibling) < priority; };
    if (std::ranges::any_of(state.tree[state.tree[queue].parent].children, is_lower)) return true;
  }
  return false;
}

/// Sorts by the priorities on the way down to each key's leaf, higher first, and otherwise keeps the order.
template <typename Key, typename LeafOf>
void sort_by_queue_priority(const State& state, std::vector<Key>& keys, LeafOf leaf_of) {
  std::map<QueueKey, std::vector<int32_t>> paths;
  std::size_t depth = 0;
  for (const Key key : keys) {
    const auto [entry, added] = paths.try_emplace(leaf_of(key));
    for (QueueKey queue = entry->first; added && queue != QueueTree::root(); queue = state.tree[queue].parent) {
      entry->second.insert(entry->second.begin(), sibling_priority(state, queue));
    }
    depth = std::max(depth, entry->second.size());
  }
  for (auto& [leaf, path] : paths) path.resize(depth);
  std::ranges::stable_sort(keys, [&](Key left, Key right) { return paths[leaf_of(left)] > paths[leaf_of(right)]; });
}

class PriorityClaims {
 public:
  explicit PriorityClaims(Round& round) : round_(round), state_(round.state), nodes_(nodes_in_order(round.state)) {}

  void press(Time now) {
    const PreemptionSpec::QueuePriority& spec = state_.spec().preemption.queue_priority;
    for (const NodeKey node : overdue(now, spec.reserved_container_delay)) {
      const Reservation& reservation = reservation_on(node);
      const std::pair account{claimant_on(node), state_.nodes[node].partition};
      if (is_satisfied(account.first, account.second, promised_[account])) continue;
      if (const auto victims = clear(node, reservation)) {
        promised_[account] += reservation.size;
        spoken_for_.insert(node);
        for (const ContainerKey victim : *victims) {
          round_.take_container(victim, Ground::kQueuePriority);
          round_.budget -= state_.containers[victim].size;
        }
      } else if (spec.move_reservations) {
        move_elsewhere(node);
      }
    }
  }

 private:
  const Reservation& reservation_on(NodeKey node) const { return *state_.nodes[node].reservation; }
  QueueKey claimant_on(NodeKey node) const { return state_.apps[reservation_on(node).app].queue; }
  QueueKey leaf_of(ContainerKey key) const { return state_.apps[state_.containers[key].app].queue; }

  /// The nodes whose reservations have a claim: by their queues' priority, then oldest first.
  std::vector<NodeKey> overdue(Time now, Duration delay) const {
    std::vector<NodeKey> nodes = nodes_;
    std::erase_if(nodes, [&](NodeKey node) {
      return !state_.nodes[node].reservation || now - reservation_on(node).created < delay ||
             !outranks_any(state_, claimant_on(node));
    });
    std::ranges::stable_sort(nodes, {}, [&](NodeKey node) { return reservation_on(node).created; });
    sort_by_queue_priority(state_, nodes, [&](NodeKey node) { return claimant_on(node); });
    return nodes;
  }

  bool is_satisfied(QueueKey leaf, PartitionKey partition, const Resource& promised) const {
    const Resource held = state_.usage(leaf, partition).allocated() + promised;
    return state_.compare(held, guarantee_of(state_, leaf, partition)) >= 0;
  }

  /// The workers that must go for the reservation to fit on the node, or nothing if that cannot be done. As in Hadoop,
  /// the highest of the outranked queues pays first, and with its oldest containers.
  std::optional<std::vector<ContainerKey>> clear(NodeKey key, const Reservation& reservation) const {
    if (spoken_for_.contains(key)) return std::nullopt;
    const QueueKey claimant = state_.apps[reservation.app].queue;
    std::vector<ContainerKey> workers = workers_on(state_, state_.nodes[key]);
    std::erase_if(workers, [&](ContainerKey worker) {
      return !outranks(state_, claimant, leaf_of(worker)) || state_.tree[leaf_of(worker)].preemption_disabled;
    });
    sort_by_queue_priority(state_, workers, [&](ContainerKey worker) { return leaf_of(worker); });

    Resource room = room_in_sight(state_, state_.nodes[key]);
    Resource budget = round_.budget;
    std::vector<ContainerKey> victims;
    for (const ContainerKey worker : workers) {
      if (state_.calculator().fits(reservation.size, room)) break;
      const Resource& size = state_.containers[worker].size;
      if (state_.compare(size, budget) > 0) continue;
      budget -= size;
      room += size;
      victims.push_back(worker);
    }
    if (!state_.calculator().fits(reservation.size, room)) return std::nullopt;
    return victims;
  }

  /// To the first node that could be cleared, which a later round then does.
  void move_elsewhere(NodeKey from) {
    const Reservation& reservation = reservation_on(from);
    const Request* request = state_.apps[reservation.app].find_request(reservation.request);
    const PartitionKey partition = state_.nodes[from].partition;
    const bool bound_to_place = reservation.request.grows || (request != nullptr && !request->anywhere.relax);
    if (bound_to_place || reservation.requested_partition != partition) return;

    const auto target = std::ranges::find_if(nodes_, [&](NodeKey key) {
      const Node& node = state_.nodes[key];
      return node.partition == partition && !node.closed && !round_.keeps_reservation(key) && clear(key, reservation);
    });
    if (target == nodes_.end()) return;
    spoken_for_.insert(*target);
    round_.move_reservation(from, *target);
  }

  Round& round_;
  const State& state_;
  std::vector<NodeKey> nodes_;
  std::set<NodeKey> spoken_for_;
  /// What each leaf will get from this round, in each partition.
  std::map<std::pair<QueueKey, PartitionKey>, Resource> promised_;
};

}  // namespace

void choose_for_queue_priority(Round& round, Time now) { PriorityClaims(round).press(now); }

}  // namespace bobbin::scheduler::preemption

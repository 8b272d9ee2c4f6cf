// Leaves that hold more than they deserve pay with borrowed room, then with their last applications' reservations and
// workers, and only then with masters.

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <utility>
#include <vector>

#include "scheduler/containers/reservations.h"
#include "scheduler/preemption/division.h"
#include "scheduler/preemption/round.h"

namespace bobbin::scheduler::preemption {
namespace {

/// What one leaf still owes in each partition. No entry is zero.
using Debts = std::map<PartitionKey, Resource>;

/// Collects one leaf's debts.
class Collector {
 public:
  Collector(Round& round, Ground ground, QueueKey leaf, Debts debts)
      : round_(round), state_(round.state), ground_(ground), leaf_(leaf), debts_(std::move(debts)) {}

  void collect() {
    if (debts_.upper_bound(kDefaultPartition) != debts_.end()) take_borrowed();
    for (const AppRank& entry : std::views::reverse(state_.leaf(leaf_).active)) {
      if (debts_.empty()) return;
      take_reservations(state_.apps[entry.app]);
      take_workers(state_.apps[entry.app]);
    }
    take_masters();
  }

 private:
  bool pays(NodeKey node, const Resource& size) {
    const auto debt = debts_.find(state_.nodes[node].partition);
    if (debt == debts_.end() || !round_.charge(debt->second, size, state_.spec().preemption.conservative_drf)) {
      return false;
    }
    if (debt->second.is_zero()) debts_.erase(debt);
    return true;
  }

  bool take_if_it_pays(ContainerKey key) {
    const Container& container = state_.containers[key];
    if (!pays(container.node, container.size)) return false;
    round_.take_container(key, ground_);
    return true;
  }

  /// Newest first, and masters like any other.
  void take_borrowed() {
    struct Loan {
      ContainerId id;
      NodeKey node;
      /// Empty for a reservation.
      ContainerKey container;
    };
    const auto borrows = [&](PartitionKey requested, NodeKey node) {
      return requested == kDefaultPartition && state_.nodes[node].partition != kDefaultPartition;
    };
    std::vector<Loan> loans;
    for (const auto& [id, app_key] : state_.leaf(leaf_).applications) {
      const Application& app = state_.apps[app_key];
      for (const ContainerKey key : app.containers) {
        const Container& container = state_.containers[key];
        if (borrows(container.requested_partition, container.node) && !container.killable && !round_.has_taken(key)) {
          loans.push_back({container.id, container.node, key});
        }
      }
      for (const NodeKey node : reserved_nodes(app)) {
        const Reservation& reservation = *state_.nodes[node].reservation;
        if (borrows(reservation.requested_partition, node) && round_.keeps_reservation(node)) {
          loans.push_back({{{id, app.attempt}, reservation.container_number}, node, {}});
        }
      }
    }
    std::ranges::sort(loans, std::greater<>(), &Loan::id);
    for (const Loan& loan : loans) {
      if (loan.container) {
        take_if_it_pays(loan.container);
      } else if (pays(loan.node, state_.nodes[loan.node].reservation->size)) {
        round_.take_reservation(loan.node);
      }
    }
  }

  /// While anything is owed a reservation goes, as in Hadoop, even if it pays nothing towards that.
  void take_reservations(const Application& app) {
    for (const NodeKey node : reserved_nodes(app)) {
      if (debts_.empty()) return;
      if (!round_.keeps_reservation(node)) continue;
      if (pays(node, state_.nodes[node].reservation->size)) {
        round_.take_reservation(node);
      } else {
        round_.drop_reservation(node);
      }
    }
  }

  void take_workers(const Application& app) {
    for (const ContainerKey key : expendable_first(round_, app)) {
      if (debts_.empty()) return;
      if (state_.containers[key].is_master) {
        masters_.push_back(key);
      } else {
        take_if_it_pays(key);
      }
    }
  }

  /// Masters stay while they are within the master limit of the leaf's unlabelled guarantee, wherever they run.
  void take_masters() {
    const Queue& queue = state_.tree[leaf_];
    const Resource spared = scale_down(queue.capacity(kDefaultPartition).effective_min, queue.max_am_percent);
    Resource held;
    for (const ContainerKey key : masters_) held += state_.containers[key].size;
    for (const ContainerKey key : masters_) {
      if (state_.compare(held, spared) <= 0) return;
      if (take_if_it_pays(key)) held -= state_.containers[key].size;
    }
  }

  Round& round_;
  const State& state_;
  Ground ground_;
  QueueKey leaf_;
  Debts debts_;
  /// Those passed over so far.
  std::vector<ContainerKey> masters_;
};

}  // namespace

void choose_between_queues(Round& round, Ground ground) {
  const State& state = round.state;
  const bool balancing = ground == Ground::kBalance;
  const DivisionRules rules{.for_reservations = !balancing && state.spec().preemption.balance_counts_reserved,
                            .beyond_guarantees = balancing};
  std::map<QueueKey, Debts> debtors;
  for (Standings& standings : round.partitions) {
    divide(state, rules, round.budget, standings);
    for (Standing& row : standings.rows) {
      for (const Loss& loss : round.losses(row.queue)) {
        if (loss.partition == standings.partition) credit_unless_it_settles(state, loss, row.owed);
      }
      if (state.compare(row.owed, {}) > 0) debtors[row.queue][standings.partition] = row.owed;
    }
  }
  for (auto& [leaf, debts] : debtors) Collector(round, ground, leaf, std::move(debts)).collect();
}

}  // namespace bobbin::scheduler::preemption

#pragma once

#include <cstddef>
#include <vector>

#include "scheduler/model/keys.h"
#include "scheduler/model/resource.h"
#include "scheduler/model/slots.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler::preemption {

/// What one queue holds, wants and may have in one partition.
struct Standing {
  QueueKey queue;
  /// Positions in `Standings::rows`.
  std::vector<std::size_t> children;
  Resource guarantee;
  Resource ceiling;
  Resource used;
  /// What it asks for, as far as its users' limits would let it have that.
  Resource wanted;
  /// The same, less what it has reserved, which `used` counts already.
  Resource wanted_unreserved;
  /// The parts of its use above the guarantee that can and cannot be taken from it.
  Resource exposed;
  Resource shielded;

  /// What the last division of the partition gave it.
  Resource deserved;
  /// What a leaf is to give up in this round, by that division.
  Resource owed;
  /// Whether it is in `Standings::unsatisfied`.
  bool unsatisfied = false;
};

/// The queues that hold or want anything in one partition. The others change nothing.
struct Standings {
  PartitionKey partition;
  /// The root first, and each parent before its children.
  std::vector<Standing> rows;
  /// One more than the position in `rows`; 0 for none.
  KeyedVector<QueueKey, std::size_t> places;
  /// The leaves that hold or want more than they keep for certain, the neediest of each family first.
  std::vector<QueueKey> unsatisfied;

  /// Null for a queue that is left out.
  const Standing* find(QueueKey queue) const { return places[queue] == 0 ? nullptr : &rows[places[queue] - 1]; }
  Standing* find(QueueKey queue) { return places[queue] == 0 ? nullptr : &rows[places[queue] - 1]; }
};

/// Whether anyone waits for room in the partition, or holds more of it than is allowed. If not, no round acts on it.
bool is_contested(const State& state, PartitionKey partition);
/// The partition must be contested.
Standings survey(const State& state, PartitionKey partition);

Resource guarantee_of(const State& state, QueueKey queue, PartitionKey partition);
/// A queue's priority among its siblings: 0 unless their parent goes by priority.
int32_t sibling_priority(const State& state, QueueKey queue);

}  // namespace bobbin::scheduler::preemption

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// One resolved setting of a queue, in words. A side is empty where the queue, or such a setting, does not exist.
struct FactChange {
  std::string_view name;
  /// Empty for the default partition, and for what holds in all partitions.
  std::string label;
  std::optional<std::string> before;
  std::optional<std::string> after;
};

struct QueueDiff {
  enum class Fate : uint8_t { kKept, kAdded, kRemoved };

  std::string path;
  Fate fate = Fate::kKept;
  std::vector<FactChange> facts;
};

enum class DiffScope : uint8_t { kChanged, kEverything };

/// In the order of the new tree, with removed queues last. `before` is the tree that `after` has just replaced.
std::vector<QueueDiff> compare_queues(const QueueTree& before, const State& after, DiffScope scope);

}  // namespace bobbin::scheduler

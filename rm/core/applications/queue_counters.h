#pragma once

#include <cstdint>
#include <string_view>

#include "rm/core/counters.h"
#include "scheduler/model/names.h"
#include "scheduler/queues/queue_tree.h"

namespace bobbin::core {

/// Counts of applications by queue path, so that they survive reloads.
class QueueCounters {
 public:
  using Counter = int64_t AppCounters::*;

  /// Counts for the queue and all its ancestors.
  void add(std::string_view path, Counter counter, int64_t change);
  AppCounters operator[](std::string_view path) const;
  /// Forgets idle queues that the tree has lost, once they outnumber the rest.
  void prune(const scheduler::QueueTree& tree);

 private:
  TextMap<AppCounters> by_path_;
};

}  // namespace bobbin::core

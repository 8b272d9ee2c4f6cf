#include "scheduler/placement/spec_check.h"

#include <utility>

#include "scheduler/placement/placement.h"
#include "scheduler/queues/queue_tree.h"

namespace bobbin::scheduler {

Problems check_spec(std::shared_ptr<const SchedulerSpec> spec) {
  Partitions partitions;
  const Result<QueueTree, Problems> tree = QueueTree::build(std::move(spec), partitions);
  return tree ? check_placement(tree->spec().placement, *tree) : tree.error();
}

}  // namespace bobbin::scheduler

#include "webapp/snapshot/cluster.h"

#include "scheduler/scheduler.h"

namespace bobbin::webapp {

ClusterSnapshot::ClusterSnapshot(const service::Service& service, const History& history)
    : applications(service.reports().application_counters(kRootQueue)),
      nodes(service.reports().node_counters()),
      allocations_per_second(history.allocations_per_second()) {
  const scheduler::State& state = service.scheduler().state();
  const QueueKey root = scheduler::QueueTree::root();
  total = state.partitions.cluster_total;
  unlabelled = state.usage(root, kDefaultPartition);
  available = left_of_guarantee(state.calculator(), total, state.partitions[kDefaultPartition].total, unlabelled.used);
  for (PartitionKey key{0}; key.index < state.partitions.size(); ++key.index) everywhere += state.usage(root, key);
  utilized = service.reports().utilization();
}

Resource left_of_guarantee(const Calculator& calculator, const Resource& total, const Resource& guarantee,
                           const Resource& used) {
  return calculator.compare(total, guarantee, used) > 0 ? max_each(guarantee - used, {}) : Resource();
}

}  // namespace bobbin::webapp

#include "webapp/snapshot/history.h"

#include "scheduler/scheduler.h"

namespace bobbin::webapp {

std::shared_ptr<const History::Sample> History::measure(const service::Service& service) {
  const scheduler::State& state = service.scheduler().state();
  auto sample = std::make_shared<Sample>(Sample{service.now(), state.totals.allocations});
  for (PartitionKey key{0}; key.index < state.partitions.size(); ++key.index) {
    if (!state.partitions[key].exists) continue;
    const scheduler::Usage& usage = state.usage(scheduler::QueueTree::root(), key);
    sample->partitions.push_back({state.partitions.name(key), state.partitions[key].total, usage.used, usage.pending});
  }
  return sample;
}

void History::record(const service::Service& service) {
  if (samples_.size() == kMaxSamples) samples_.pop_front();
  samples_.push_back(measure(service));
}

int64_t History::allocations_per_second() const {
  if (samples_.size() < 2) return 0;
  const Sample& last = *samples_.back();
  const Sample& before = *samples_[samples_.size() - 2];
  const int64_t milliseconds = (last.time - before.time).count();
  return milliseconds > 0 ? (last.allocations - before.allocations) * 1000 / milliseconds : 0;
}

}  // namespace bobbin::webapp

#include <algorithm>
#include <limits>

#include "scheduler/queues/division.h"
#include "scheduler/queues/queue_tree.h"

namespace bobbin::scheduler {
namespace {

int32_t to_app_count(float count) {
  using Limits = std::numeric_limits<int32_t>;
  return static_cast<int32_t>(std::clamp<int64_t>(to_amount(count), Limits::min(), Limits::max()));
}

int32_t application_limit(const Queue& leaf, const SchedulerSpec& spec, const Partitions& partitions) {
  if (const int32_t written = leaf.settings->max_applications.value_or(-1); written >= 0) return written;
  const bool has_global = spec.global_queue_max_applications > 0;
  const int32_t whole =
      has_global ? std::min(spec.global_queue_max_applications, spec.max_applications) : spec.max_applications;
  // Outside legacy queue mode a queue has no share until there are nodes.
  if (!spec.legacy_queue_mode && partitions.cluster_total.is_zero()) return whole;
  if (has_global && leaf.mode != CapacityMode::kAbsolute) return whole;
  int32_t limit = -1;
  for (const QueueCapacity& row : leaf.capacities.rows()) {
    if (row.configured) limit = std::max(limit, to_app_count(static_cast<float>(whole) * row.absolute_capacity));
  }
  return limit;
}

int32_t user_application_limit(const Queue& leaf) {
  if (leaf.user_limit_factor == -1) return leaf.max_applications;
  const float share = static_cast<float>(leaf.max_applications) * (leaf.user_limit_percent / 100.0F);
  return std::min(leaf.max_applications, to_app_count(share * leaf.user_limit_factor));
}

void update_below(const Family& family) {
  if (family.spec.legacy_queue_mode) {
    divide_by_fractions(family);
  } else {
    divide_by_vectors(family);
  }
  for (const QueueKey key : family.parent.children) {
    Queue& child = family.queues[key];
    if (child.is_leaf()) {
      child.max_applications = application_limit(child, family.spec, family.partitions);
      child.max_applications_per_user = user_application_limit(child);
    } else {
      update_below({child, family.queues, family.spec, family.partitions});
    }
  }
}

}  // namespace

void QueueTree::update_capacities(const Partitions& partitions) {
  for (QueueCapacity& row : queues_[root()].capacities.rows()) {
    row.absolute_capacity = 1;
    row.absolute_maximum = std::max(0.0F, row.maximum);
    row.normalized_weight = row.weight > 0 ? 1 : 0;
    row.effective_min = row.effective_max = partitions[row.partition].total;
  }
  update_capacities_below(root(), partitions);
}

void QueueTree::update_capacities_below(QueueKey parent, const Partitions& partitions) {
  update_below({queues_[parent], queues_, *spec_, partitions});
}

}  // namespace bobbin::scheduler

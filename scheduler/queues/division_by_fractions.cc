#include <algorithm>
#include <cmath>

#include "scheduler/queues/division.h"

namespace bobbin::scheduler {
namespace {

void normalize_weights(const Family& family, PartitionKey partition) {
  float sum = 0;
  for (const QueueKey child : family.parent.children) {
    sum += std::max(0.0F, family.queues[child].capacity(partition).weight);
  }
  for (const QueueKey child : family.parent.children) {
    if (QueueCapacity* row = family.queues[child].capacities.find(partition)) {
      row->normalized_weight = sum > 1e-6 ? row->weight / sum : 0;
    }
  }
}

/// Gives the children their absolute minimums, scaled type by type if their sum is more than the parent has. An empty
/// partition scales nothing.
void fit_absolute_minimums(const Family& family, const QueueCapacity& above) {
  Resource wanted;
  for (const QueueKey child : family.parent.children) {
    wanted += family.queues[child].capacity(above.partition).configured_min;
  }
  const bool empty_partition = family.parent.depth == 0 && above.effective_min.is_zero();
  const bool scaled = !empty_partition &&
                      family.spec.calculator.compare(family.partitions.cluster_total, above.effective_min, wanted) < 0;
  for (const QueueKey child : family.parent.children) {
    QueueCapacity* row = family.queues[child].capacities.find(above.partition);
    if (row == nullptr) continue;
    row->effective_min = row->configured_min;
    for (std::size_t type = 0; scaled && type < kMaxResourceTypes; ++type) {
      if (wanted[type] == 0) continue;
      const float ratio = static_cast<float>(above.effective_min[type]) / static_cast<float>(wanted[type]);
      row->effective_min[type] = to_amount(static_cast<float>(row->configured_min[type]) * ratio);
    }
  }
}

void finish_absolute(const Family& family, QueueCapacity& row, const QueueCapacity& above) {
  const Calculator& calculator = family.spec.calculator;
  // The parent's maximum as written, if it has one: only the root's children are held to the cluster's size.
  const Resource& ceiling = above.configured_max.is_zero() ? above.effective_max : above.configured_max;
  row.effective_max = row.configured_max.is_zero()
                          ? ceiling
                          : calculator.min(family.partitions[row.partition].total, row.configured_max, ceiling);
  derive_fractions(row, above, calculator, family.partitions.cluster_total);
  row.absolute_capacity = row.capacity * above.absolute_capacity;
  row.absolute_maximum = row.maximum * above.absolute_maximum;
}

void finish_relative(QueueCapacity& row, const QueueCapacity& above, const Resource& total) {
  const float fraction = std::max(row.capacity, row.normalized_weight);
  row.absolute_capacity = fraction > 0 ? fraction * above.absolute_capacity : 0;
  row.absolute_maximum = row.maximum > 0 ? row.maximum * above.absolute_maximum : 0;
  if (!row.configured) return;
  row.effective_min = scale_down(total, row.absolute_capacity);
  row.effective_max = scale_down(total, row.absolute_maximum);
}

}  // namespace

void derive_fractions(QueueCapacity& row, const QueueCapacity& above, const Calculator& calculator,
                      const Resource& total) {
  const auto fraction = [&](const Resource& part, const Resource& whole) {
    const float quotient = calculator.divide(total, part, whole);
    return std::isinf(quotient) ? 0 : quotient;
  };
  row.capacity = fraction(row.effective_min, above.effective_min);
  row.maximum = fraction(row.effective_max, above.effective_max);
}

void divide_by_fractions(const Family& family) {
  const auto is_absolute = [&](QueueKey child) { return family.queues[child].mode == CapacityMode::kAbsolute; };
  const bool any_absolute = std::ranges::any_of(family.parent.children, is_absolute);
  for (const QueueCapacity& above : family.parent.capacities.rows()) {
    normalize_weights(family, above.partition);
    if (any_absolute) fit_absolute_minimums(family, above);
  }
  for (const QueueKey child : family.parent.children) {
    for (QueueCapacity& row : family.queues[child].capacities.rows()) {
      const QueueCapacity& above = family.parent.capacity(row.partition);
      if (is_absolute(child) && row.configured) {
        finish_absolute(family, row, above);
      } else {
        finish_relative(row, above, family.partitions[row.partition].total);
      }
    }
  }
}

}  // namespace bobbin::scheduler

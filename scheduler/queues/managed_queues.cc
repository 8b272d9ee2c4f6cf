// A managed parent gives each leaf its template's whole guarantee or none, in each partition by itself.

#include <algorithm>
#include <cmath>

#include "scheduler/queues/queue_tree.h"

namespace bobbin::scheduler {
namespace {

/// How far the guarantees may overdraw the parent, as a fraction of the partition.
constexpr float kGuaranteeSlack = 0.001F;

/// One leaf's guarantee, as a fraction of its parent's.
float template_fraction(const Queue& parent, const QueueCapacity& offer, const Calculator& calculator,
                        const Partitions& partitions) {
  if (parent.mode != CapacityMode::kAbsolute || !offer.written_absolute) return offer.capacity;
  return calculator.divide(partitions.cluster_total, offer.configured_min,
                           parent.capacity(offer.partition).configured_min);
}

bool holds_guarantee(const Queue& leaf, PartitionKey partition) {
  return std::ranges::find(leaf.guaranteed_in, partition) != leaf.guaranteed_in.end();
}

/// How many more leaves can have their guarantee.
int64_t spare_guarantees(const QueueTree& tree, const Queue& parent, const QueueCapacity& offer,
                         const Partitions& partitions) {
  const float whole = parent.capacity(offer.partition).absolute_capacity;
  const float each = template_fraction(parent, offer, tree.spec().calculator, partitions) * whole;
  if (each == 0) return kMaxAmount;
  float taken = 0;
  for (const QueueKey leaf : parent.children) {
    if (holds_guarantee(tree[leaf], offer.partition)) taken += each;
  }
  return std::max<int64_t>(0, to_amount(std::floor((whole - taken + kGuaranteeSlack) / each)));
}

void grant_guarantee(Queue& leaf, const QueueCapacity& offer) {
  QueueCapacity& row = leaf.capacities.add(offer.partition);
  row.capacity = offer.capacity;
  row.configured_min = offer.configured_min;
  row.vector = offer.vector;
  leaf.guaranteed_in.push_back(offer.partition);
}

void withhold_guarantee(Queue& leaf, PartitionKey partition, const ResourceTypes& types) {
  QueueCapacity& row = leaf.capacities.add(partition);
  row.capacity = 0;
  row.configured_min = {};
  row.vector = CapacityVector::uniform(0, CapacityUnit::kPercent, types.size());
  std::erase(leaf.guaranteed_in, partition);
}

/// Weights always fit, so they are not rationed.
bool is_rationed(const QueueCapacity& offer) { return offer.capacity > 0 || !offer.configured_min.is_zero(); }

/// In legacy queue mode a reload gives every leaf its absolute minimum, scaled to fit, and counts none as guaranteed.
bool restored_by_reload(const QueueCapacity& offer, const SchedulerSpec& spec) {
  return spec.legacy_queue_mode && offer.written_absolute;
}

}  // namespace

Result<void> QueueTree::admit_managed_leaf(QueueKey managed_parent, Queue& leaf, const Partitions& partitions) {
  const Queue& parent = queues_[managed_parent];
  if (parent.settings->legacy_fail_when_full.value_or(false)) {
    const float whole = parent.capacity(kDefaultPartition).absolute_capacity;
    const QueueCapacity& offer = parent.leaf_template[kDefaultPartition];
    float taken = 0;
    for (const QueueKey sibling : parent.children)
      taken += queues_[sibling].capacity(kDefaultPartition).absolute_capacity;
    if ((template_fraction(parent, offer, spec_->calculator, partitions) * whole) + taken > whole) {
      return Error{.message = parent.path + " has no capacity left to guarantee; raise its capacity, or turn off " +
                              "auto-create-child-queue.fail-on-exceeding-parent-capacity"};
    }
  }
  for (const QueueCapacity& offer : parent.leaf_template.rows()) {
    if (!is_rationed(offer)) continue;
    if (spare_guarantees(*this, parent, offer, partitions) > 0) {
      grant_guarantee(leaf, offer);
    } else {
      withhold_guarantee(leaf, offer.partition, spec_->resource_types);
    }
  }
  return {};
}

void QueueTree::revoke_guarantees(const Queue& parent, Queue& leaf) const {
  for (const QueueCapacity& offer : parent.leaf_template.rows()) {
    if (is_rationed(offer) && !restored_by_reload(offer, *spec_))
      withhold_guarantee(leaf, offer.partition, spec_->resource_types);
  }
}

bool QueueTree::rebalance_parent(QueueKey managed_parent, const Partitions& partitions, const QueueLoad& load,
                                 Occasion occasion) {
  const Queue& parent = queues_[managed_parent];
  std::vector<QueueKey> idle;
  std::vector<std::pair<ApplicationId, QueueKey>> busy;
  for (const QueueKey leaf : parent.children) {
    if (queues_[leaf].creation != CreationMethod::kLegacy) continue;
    if (const std::optional<ApplicationId> oldest = load.oldest_application(leaf)) {
      busy.emplace_back(*oldest, leaf);
    } else {
      idle.push_back(leaf);
    }
  }
  std::ranges::sort(busy);

  bool changed = false;
  for (const QueueCapacity& offer : parent.leaf_template.rows()) {
    if (!is_rationed(offer) || (occasion == Occasion::kReload && restored_by_reload(offer, *spec_))) continue;
    for (const QueueKey leaf : idle) {
      if (!holds_guarantee(queues_[leaf], offer.partition)) continue;
      withhold_guarantee(queues_[leaf], offer.partition, spec_->resource_types);
      changed = true;
    }
    int64_t spare = spare_guarantees(*this, parent, offer, partitions);
    for (const auto& [oldest, leaf] : busy) {
      if (holds_guarantee(queues_[leaf], offer.partition) || spare-- <= 0) continue;
      grant_guarantee(queues_[leaf], offer);
      changed = true;
    }
  }
  return changed;
}

bool QueueTree::rebalance_managed_queues(const Partitions& partitions, const QueueLoad& load) {
  return rebalance(partitions, load, Occasion::kMonitor);
}

bool QueueTree::rebalance(const Partitions& partitions, const QueueLoad& load, Occasion occasion) {
  update_capacities(partitions);
  bool changed = false;
  for (const QueueKey key : subtree()) {
    if (queues_[key].kind == QueueKind::kManagedParent) changed |= rebalance_parent(key, partitions, load, occasion);
  }
  if (changed) update_capacities(partitions);
  return changed;
}

}  // namespace bobbin::scheduler

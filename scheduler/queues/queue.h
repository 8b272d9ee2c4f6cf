#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/model/keys.h"
#include "scheduler/model/queue_spec.h"

namespace bobbin::scheduler {

enum class QueueKind : uint8_t {
  kLeaf,
  kParent,
  /// A parent with `auto-create-child-queue.enabled`.
  kManagedParent,
};

enum class CreationMethod : uint8_t { kStatic, kLegacy, kFlexible };
enum class CapacityMode : uint8_t { kPercentage, kWeight, kAbsolute, kMixed, kUnknown };

/// A queue's part of one partition. Fractions run from 0 to 1. Where Hadoop divides nothing by nothing (absolute
/// capacities under the dominant calculator, in an empty partition) they are NaN, as there.
struct QueueCapacity {
  PartitionKey partition;
  /// False for the weight of 1 that a flexibly created queue has in its parent's other partitions. That weight counts
  /// against its siblings', but gives it no resources.
  bool configured = true;
  /// Whether `capacity` was written as absolute resources, even as none.
  bool written_absolute = false;
  /// Of the parent. In legacy queue mode `capacity` is 0 for a queue with a weight.
  float capacity = 0;
  float maximum = 0;
  /// Of the partition.
  float absolute_capacity = 0;
  float absolute_maximum = 0;
  /// -1 for none.
  float weight = -1;
  float normalized_weight = 0;
  float max_am_percent = 0;
  /// As written, where `maximum` may be derived from resources.
  float configured_maximum = 0;
  /// The guarantee and the ceiling at the partition's present size.
  Resource effective_min;
  Resource effective_max;
  /// Zero unless written as absolute resources.
  Resource configured_min;
  Resource configured_max;
  CapacityVector vector;
  CapacityVector maximum_vector;
};

/// A queue's capacities in the partitions that its configuration names, the default partition first.
class QueueCapacities {
 public:
  /// All zero, with an empty `partition`, where nothing is configured.
  const QueueCapacity& operator[](PartitionKey partition) const {
    if (partition == kDefaultPartition && !rows_.empty()) return rows_.front();
    return contains(partition) ? rows_[places_[partition.index] - 1] : kNothing;
  }
  bool contains(PartitionKey partition) const {
    return partition.index < places_.size() && places_[partition.index] != 0;
  }
  /// Null where nothing is configured.
  QueueCapacity* find(PartitionKey partition) {
    return contains(partition) ? &rows_[places_[partition.index] - 1] : nullptr;
  }
  /// Adds the partition if it is missing, which may move every row. The default partition must be the first.
  QueueCapacity& add(PartitionKey partition);
  void reserve(std::size_t rows) { rows_.reserve(rows); }

  std::span<const QueueCapacity> rows() const { return rows_; }
  std::span<QueueCapacity> rows() { return rows_; }

 private:
  static inline const QueueCapacity kNothing{};
  std::vector<QueueCapacity> rows_;
  /// One more than the position in `rows_`, by partition; 0 for none.
  boost::container::small_vector<uint16_t, 4> places_;
};

/// A queue with every default, inherited value and template applied.
struct Queue {
  // What every offer reads lies together: see state/prefetch.h.
  QueueCapacities capacities;
  /// Empty for the root.
  QueueKey parent;
  QueueKind kind = QueueKind::kLeaf;
  /// A reload removed or converted it while it had applications. It keeps its key and its `parent` so that they can
  /// finish, but it is nobody's child, has no name to be found by, and must be given no more containers.
  bool detached = false;
  bool accesses_every_partition = false;
  /// Whether what it borrows on a non-exclusive label is held to its maximum and user limit there.
  bool borrowing_obeys_limits = false;
  ChildOrder child_order = ChildOrder::kUtilization;
  AppOrder app_order = AppOrder::kFifo;
  /// For `AppOrder::kFair`.
  bool size_based_weight = false;
  int32_t priority = 0;
  /// From 0 to 100.
  float user_limit_percent = 100;
  /// -1 lifts the cap.
  float user_limit_factor = 1;

  std::string name;
  std::string path;
  /// 0 for the root.
  int depth = 0;
  /// In Hadoop's order, which breaks ties between siblings.
  std::vector<QueueKey> children;
  CreationMethod creation = CreationMethod::kStatic;
  QueueState state = QueueState::kRunning;

  CapacityMode mode = CapacityMode::kPercentage;
  Resource minimum_allocation;
  /// As configured: not capped at the largest node.
  Resource maximum_allocation;

  /// Sorted; just "*" for every label.
  std::vector<std::string> accessible_labels;
  std::vector<PartitionKey> accessible_partitions;
  std::optional<std::string> default_label;

  /// For `AppOrder::kFifoWithPartitions`.
  std::vector<PartitionKey> exclusive_partitions;

  /// Its own over its ancestors'. Never null.
  std::shared_ptr<const UserWeights> user_weights;
  /// The queue's own setting; `capacity(partition).max_am_percent` is 0 for a partition that is not configured.
  float max_am_percent = 0;
  /// These two follow the absolute capacity. They do not bind leaves made by `CreationMethod::kLegacy`.
  int32_t max_applications = 0;
  int32_t max_applications_per_user = 0;
  int32_t max_parallel_apps = 0;
  /// Zero or less for none.
  int64_t max_lifetime_s = -1;
  int64_t default_lifetime_s = -1;
  /// By the queue or an ancestor.
  bool default_lifetime_is_set = false;
  int32_t default_priority = 0;

  /// Its own lists: `QueueTree::has_access` also asks the ancestors.
  Acl submit_acl;
  Acl administer_acl;

  /// True for every queue while the scheduling monitors are off.
  bool preemption_disabled = true;
  /// Also true whenever `preemption_disabled` is.
  bool intra_queue_preemption_disabled = true;
  /// The value that children inherit.
  bool intra_queue_preemption_disabled_in_hierarchy = true;

  /// Whether flexible creation may add children here.
  bool creates_flexibly = false;
  /// What was written for it, templates included. Never null.
  std::shared_ptr<const QueueSettings> settings;

  /// For a managed parent: the capacities that it hands to its leaves.
  QueueCapacities leaf_template;
  /// For a leaf of a managed parent: the partitions in which it holds its template's guarantee.
  std::vector<PartitionKey> guaranteed_in;
  /// For a created queue: it was idle at the last `QueueTree::expire_idle_queues`.
  bool marked_idle = false;

  bool is_leaf() const { return kind == QueueKind::kLeaf; }
  const QueueCapacity& capacity(PartitionKey partition) const { return capacities[partition]; }
  bool can_access(PartitionKey partition) const {
    return accesses_every_partition || partition == kDefaultPartition ||
           std::ranges::find(accessible_partitions, partition) != accessible_partitions.end();
  }
  /// A queue with no settings for the label has no limits there to obey.
  bool borrows_within_limits(PartitionKey partition) const {
    return borrowing_obeys_limits && capacities.contains(partition);
  }
  float user_weight(std::string_view user) const;
  /// The lifetime in seconds of an application that asks for `requested_s`. Zero or less means none, on both sides.
  int64_t lifetime_for(int64_t requested_s) const;
  /// `acl_application_max_priority` as written; "*" by default.
  std::string_view priority_acl_text() const;
};

}  // namespace bobbin::scheduler

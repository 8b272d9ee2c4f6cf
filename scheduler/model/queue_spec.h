#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/model/acl.h"
#include "scheduler/model/problem.h"
#include "scheduler/model/quota.h"
#include "scheduler/model/resource.h"

namespace bobbin {

inline constexpr std::string_view kCapacityPrefix = "yarn.scheduler.capacity.";
inline constexpr std::string_view kRootQueue = "root";
/// Levels below the root, for listed and created queues alike.
inline constexpr int kMaxQueueDepth = 100;

enum class QueueState : uint8_t { kRunning, kDraining, kStopped };
enum class QueueAcl : uint8_t { kSubmit, kAdminister };
/// How a parent orders its children.
enum class ChildOrder : uint8_t { kUtilization, kPriorityUtilization };
/// How a leaf orders its applications.
enum class AppOrder : uint8_t { kFifo, kFair, kFifoWithPartitions, kFifoForPendingApps };

/// "RUNNING", "DRAINING" or "STOPPED".
std::string_view to_string(QueueState state);
/// The values of `ordering-policy`.
std::string_view to_string(ChildOrder order);
std::string_view to_string(AppOrder order);

/// In the order in which they take their part of a parent.
enum class CapacityUnit : uint8_t { kAbsolute, kPercent, kWeight };

/// A capacity for each resource type, each with a unit of its own.
struct CapacityVector {
  std::array<float, kMaxResourceTypes> amounts{};
  std::array<CapacityUnit, kMaxResourceTypes> units{};
  /// How many positions are set: the number of resource types, or 0 if nothing was configured.
  uint8_t size = 0;

  static CapacityVector uniform(float amount, CapacityUnit unit, std::size_t types);
  bool empty() const { return size == 0; }
  /// The unit that all types share; nothing if the vector is mixed or empty.
  std::optional<CapacityUnit> single_unit() const;
};

/// A `capacity` or `maximum-capacity`. Legacy queue mode goes by the first three fields and the other mode by `vector`.
struct CapacityValue {
  /// "25"
  std::optional<float> percent;
  /// "2w"
  std::optional<float> weight;
  /// "[memory=4096,vcores=4]". All zero if it has no memory.
  std::optional<Resource> absolute;
  CapacityVector vector;
};

/// A queue's settings for one partition.
struct PartitionSettings {
  std::optional<CapacityValue> capacity;
  std::optional<CapacityValue> maximum;
  std::optional<float> max_am_percent;
};

/// One group of `acl_application_max_priority`.
struct PriorityAcl {
  Acl acl;
  int32_t max_priority = 0;
  std::optional<int32_t> default_priority;
};

/// One property as it was written, for messages and views.
struct SettingText {
  std::string key;
  std::string value;
  Origin origin;
  /// How much of `key` is the prefix of the queue or template.
  std::size_t prefix_size = 0;
  /// Why the value could not be read; empty if it could.
  std::string defect;

  /// "capacity", "accessible-node-labels.gpu.capacity", …
  std::string_view name() const { return std::string_view(key).substr(prefix_size); }
};

using UserWeights = std::map<std::string, float, std::less<>>;

/// What was written for one queue or template, before defaults and inheritance.
struct QueueSettings {
  /// By label. The default partition has the empty name.
  std::map<std::string, PartitionSettings, std::less<>> partitions;
  /// Sorted; just "*" for every label.
  std::optional<std::vector<std::string>> accessible_labels;
  std::optional<std::string> default_label;
  std::optional<QueueState> state;
  std::optional<int32_t> priority;
  std::optional<bool> allow_zero_capacity_sum;

  std::optional<ChildOrder> child_order;
  std::optional<AppOrder> app_order;
  std::optional<bool> size_based_weight;
  std::optional<std::vector<std::string>> exclusive_partitions;

  std::optional<float> user_limit_percent;
  std::optional<float> user_limit_factor;
  UserWeights user_weights;
  std::optional<int32_t> max_applications;
  std::optional<int32_t> max_parallel_apps;
  std::optional<int64_t> max_lifetime_s;
  std::optional<int64_t> default_lifetime_s;
  std::optional<int32_t> default_priority;

  Quotas user_quotas;
  Quotas group_quotas;
  std::optional<bool> borrowing_obeys_limits;

  std::optional<Acl> submit_acl;
  std::optional<Acl> administer_acl;
  /// Lowest maximum first.
  std::optional<std::vector<PriorityAcl>> priority_acls;

  std::optional<Resource> maximum_allocation;
  std::optional<int32_t> maximum_allocation_mb;
  std::optional<int32_t> maximum_allocation_vcores;
  std::optional<bool> preemption_disabled;
  std::optional<bool> intra_queue_preemption_disabled;

  std::optional<bool> legacy_creation;
  std::optional<int32_t> legacy_max_queues;
  std::optional<bool> legacy_fail_when_full;
  std::optional<bool> flexible_creation;
  std::optional<int32_t> flexible_max_queues;
  std::optional<int32_t> flexible_max_depth;
  std::optional<bool> auto_removal;

  /// Every property behind the fields above, sorted by name.
  std::vector<SettingText> texts;

  /// Null if the setting was not written.
  const SettingText* text(std::string_view name) const;
  /// Whether any value could not be read.
  bool defective() const;
  /// Empty settings for a label that has none.
  const PartitionSettings& partition(std::string_view label) const;
  /// Takes from `fallback` every setting that is missing here, except user weights, which templates cannot set.
  void fill_from(const QueueSettings& fallback);
};

enum class TemplateKind : uint8_t {
  /// `leaf-queue-template`
  kLegacyLeaf,
  /// `auto-queue-creation-v2.template`, `.leaf-template` and `.parent-template`
  kCommon,
  kLeaf,
  kParent,
};

/// The full key of a queue's setting.
std::string setting_key(std::string_view path, std::string_view name);
/// "capacity" for the default partition, "accessible-node-labels.gpu.capacity" for the label gpu.
std::string partition_setting(std::string_view label, std::string_view name);

/// What was written under one path.
struct QueueSpec {
  /// Short names, as listed in `queues`.
  std::vector<std::string> children;
  QueueSettings settings;
  std::map<TemplateKind, QueueSettings> templates;

  bool describes_parent() const {
    return !children.empty() || settings.legacy_creation.value_or(false) || settings.flexible_creation.value_or(false);
  }
  /// Empty settings if there is no such template.
  const QueueSettings& template_of(TemplateKind kind) const;
};

}  // namespace bobbin

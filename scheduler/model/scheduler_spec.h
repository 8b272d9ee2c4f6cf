#pragma once

#include <cstdint>
#include <limits>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/model/calculator.h"
#include "scheduler/model/names.h"
#include "scheduler/model/placement_spec.h"
#include "scheduler/model/queue_spec.h"
#include "scheduler/model/resource_types.h"
#include "scheduler/model/time.h"

namespace bobbin {

inline constexpr int32_t kNoAppLimit = std::numeric_limits<int32_t>::max();

/// `yarn.resourcemanager.monitor.capacity.preemption.*`, and the capacity scheduler's own keys for preemption.
struct PreemptionSpec {
  enum class IntraQueueOrder : uint8_t { kUserLimitFirst, kPriorityFirst };

  /// Monitors are on, and ProportionalCapacityPreemptionPolicy is among them.
  bool enabled = false;
  bool observe_only = false;
  Duration interval{3000};
  Duration max_wait_before_kill{15000};
  float total_per_round = 0.1F;
  double max_ignored_over_capacity = 0.1;
  double natural_termination_factor = 0.2;
  bool conservative_drf = false;
  bool lazy = false;
  /// `select_based_on_reserved_containers`
  bool select_for_reserved_containers = false;
  /// `additional_res_balance_based_on_reserved_containers`
  bool balance_counts_reserved = false;
  /// `preemption-to-balance-queue-after-satisfied.*`
  bool balance_after_satisfied = false;
  Duration balance_max_wait_before_kill{300000};

  /// `intra-queue-preemption.*`
  struct IntraQueue {
    bool enabled = false;
    float minimum_threshold = 0.5F;
    float max_allowable_limit = 0.2F;
    IntraQueueOrder order = IntraQueueOrder::kUserLimitFirst;
    bool conservative_drf = true;
  } intra_queue;

  /// `ordering-policy.priority-utilization.underutilized-preemption.*`
  struct QueuePriority {
    bool enabled = false;
    Duration reserved_container_delay{60000};
    bool move_reservations = false;
  } queue_priority;
};

/// A periodic task of `yarn.resourcemanager.scheduler.monitor.policies`.
struct MonitorSpec {
  bool enabled = false;
  /// Positive.
  Duration interval{1000};
};

/// One entry of `workflow-priority-mappings`.
struct WorkflowPriority {
  /// In lower case.
  std::string workflow;
  /// A full path.
  std::string queue;
  int32_t priority = 0;
};

/// Which of the nodes that fit a request takes, by the mean of their used shares.
enum class NodeOrder : uint8_t { kSpread, kPack };

/// Everything that the administrator told the scheduler. Immutable once read.
struct SchedulerSpec {
  ResourceTypes resource_types;
  Calculator calculator;
  Resource minimum_allocation{1024, 1};
  Resource maximum_allocation{8192, 4};
  /// For this long after the start, the maximum allocation is not capped at the largest node.
  Duration scheduling_wait{10000};
  int32_t max_app_priority = 0;
  /// `yarn.acl.enable`
  bool acls_enabled = false;
  /// `yarn.scheduler.include-port-in-node-name`
  bool port_in_node_name = false;

  /// Place as soon as demand or room appears, and not only on heartbeats.
  bool schedule_asynchronously = true;
  /// If set, heartbeats too place on the best node that fits. Asynchronous placement spreads by default.
  std::optional<NodeOrder> node_order;
  int32_t node_locality_delay = 40;
  int32_t rack_locality_additional_delay = -1;
  bool rack_locality_full_reset = true;
  bool reservations_continue_looking = true;
  bool multiple_assignments_per_heartbeat = true;
  /// -1 for no limit.
  int32_t max_assignments_per_heartbeat = 100;
  /// At least 1.
  int32_t max_off_switch_assignments_per_heartbeat = 1;
  /// Placing without a heartbeat passes over a node that has been silent for this long.
  Duration max_node_silence{2000};
  /// Whether a master may borrow room in a non-exclusive partition.
  bool masters_may_borrow = false;
  /// `yarn.node-labels.exclusive-enforced-partitions`
  std::vector<std::string> exclusive_enforced_partitions;

  /// In the whole cluster. Queues get a part of it by their capacity.
  int32_t max_applications = 10000;
  /// `global-queue-max-application`; acts if positive.
  int32_t global_queue_max_applications = -1;
  int32_t default_user_max_parallel_apps = kNoAppLimit;
  TextMap<int32_t> user_max_parallel_apps;

  /// Workflow priorities act only with this on. `QueueTree::workflow_priority` looks them up.
  bool workflow_priorities_override = false;
  std::string workflow_tag_prefix = "workflowid:";
  std::vector<WorkflowPriority> workflow_priorities;

  /// `yarn.resourcemanager.scheduler.monitor.enable`
  bool monitors_enabled = false;
  PreemptionSpec preemption;
  /// When to call `QueueTree::rebalance_managed_queues`.
  MonitorSpec queue_management{false, Duration{1500}};
  /// When to call `QueueTree::expire_idle_queues`.
  MonitorSpec queue_expiry{false, Duration{300000}};

  bool legacy_queue_mode = true;
  /// What a queue gets that does not set its own.
  struct QueueDefaults {
    float max_am_percent = 0.1F;
    float user_limit_percent = 100;
    float user_limit_factor = 1;
    int32_t max_parallel_apps = kNoAppLimit;
    int32_t flexible_max_depth = 2;
  } queue_defaults;
  /// By full path. Paths that no parent lists are here too: they hold wildcard templates, and settings for queues that
  /// may be created later.
  TextMap<QueueSpec> queues;
  /// The labels that any of those has a setting for, and the ones that any names at all.
  std::set<std::string> labels_with_settings;
  std::set<std::string> named_labels;
  PlacementSpec placement;

  /// An empty spec for a path that nothing was written for.
  const QueueSpec& queue(std::string_view path) const;
  int32_t max_parallel_apps_of(std::string_view user) const;
  /// Whether requests choose among all nodes, and not only take the one whose heartbeat it is.
  bool chooses_nodes() const { return schedule_asynchronously || node_order; }
};

}  // namespace bobbin

#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rm/core/applications/submission.h"
#include "rm/core/counters.h"
#include "rm/core/nodes/node_address.h"
#include "rm/core/states.h"
#include "rm/security/token.h"
#include "scheduler/model/keys.h"

namespace bobbin::service {

// Reports are self-contained values, which any thread may read. A `Time` of zero means "not yet".

struct ApplicationUsage {
  /// False once the attempt has ended; Hadoop then reports -1 for everything down to `needed`.
  bool live = false;
  int32_t containers = 0;
  int32_t reserved_containers = 0;
  Resource used;
  Resource reserved;
  /// Used plus reserved.
  Resource needed;
  float queue_percent = 0;
  float cluster_percent = 0;
  /// Over all attempts.
  core::UsageTotals totals;
};

struct ApplicationReport {
  /// Its id, user, name, type, tags, label and whether it is unmanaged.
  std::shared_ptr<const core::Submission> submission;
  core::AppState state = core::AppState::kNew;
  core::FinalStatus final_status = core::FinalStatus::kUndefined;
  /// The full path, or the name that was asked for if it was never placed.
  std::string queue;
  int32_t priority = 0;
  /// Unset for an unmanaged master.
  std::optional<std::string> master_label;
  Time started;
  Time launched;
  Time finished;
  /// When its lifetime ends, if it has one, and the whole seconds until then (0 once it is over).
  std::optional<Time> expiry;
  int64_t remaining_seconds = -1;
  /// Why it waits, or how it ended.
  std::string diagnostics;
  float progress = 0;
  /// Through the proxy.
  std::string tracking_url;
  ApplicationUsage usage;

  /// Whether the caller may view it. The report is whole either way: each front end leaves out what Hadoop's does.
  bool viewable = true;
  /// The current attempt's number; 0 if there never was one.
  int32_t attempt = 0;
  /// As the master registered them.
  std::string host = "N/A";
  int32_t rpc_port = -1;
  std::string original_tracking_url = "N/A";
  /// Both are set once the master has a container.
  std::optional<ContainerId> master_container;
  core::NodeRef master_node;
  core::LogAggregation log_aggregation = core::LogAggregation::kDisabled;
  /// Only for the owner of an unmanaged application whose attempt is LAUNCHED.
  std::optional<security::Token> master_token;
  /// Its key in the scheduler, if it is there. Good only until the next call that changes anything.
  AppKey scheduler_key;
};

/// Empty lists match everything; otherwise one entry must match.
struct ApplicationFilter {
  enum class Scope : uint8_t { kAll, kViewable, kOwn };
  struct Period {
    Time from = Time::min();
    Time to = Time::max();
  };

  std::vector<core::AppState> states;
  std::vector<std::string> users;
  /// Names or paths. A parent matches the live applications below it, and an unknown queue matches nothing.
  std::vector<std::string> queues;
  /// Types and tags match in any case.
  std::vector<std::string> types;
  std::vector<std::string> tags;
  std::optional<std::string> name;
  std::optional<core::FinalStatus> final_status;
  Period started;
  Period finished;
  Scope scope = Scope::kAll;
  int64_t limit = std::numeric_limits<int64_t>::max();
};

struct AttemptReport {
  AttemptId id;
  core::AttemptState state = core::AttemptState::kNew;
  std::string host = "N/A";
  int32_t rpc_port = -1;
  std::string tracking_url;
  std::string original_tracking_url = "N/A";
  std::string diagnostics;
  std::optional<ContainerId> master_container;
  core::NodeRef master_node;
  Time started;
  Time finished;
  /// Hosts that this attempt's master avoids because earlier ones failed there.
  std::vector<std::string> hosts_avoided_for_master;
  /// Hosts and racks that its master has blacklisted.
  std::vector<std::string> blacklist;
};

/// A live container. Hadoop reports each as RUNNING, with no exit status or finish time.
struct ContainerReport {
  ContainerId id;
  core::NodeRef node;
  Resource size;
  int32_t priority = 0;
  Time created;
  std::string log_url;
};

struct NodeReport {
  core::NodeRef address;
  core::NodeState state = core::NodeState::kNew;
  Resource total;
  /// The whole machine.
  Resource physical;
  /// Whether the scheduler has it. If not, `used`, `available` and `containers` are zero.
  bool schedulable = false;
  Resource used;
  Resource available;
  int32_t containers = 0;
  /// Empty for the default partition.
  std::string label;
  std::string version;
  std::string health_report;
  Time health_reported;
  core::Utilization node_utilization;
  core::Utilization containers_utilization;
  std::optional<int32_t> decommission_timeout_seconds;
  /// Only in a master's list of updated nodes.
  std::optional<core::NodeUpdate> update;
};

/// What a queue, or the whole cluster, holds in the default partition.
struct QueueStatistics {
  core::AppCounters applications;
  int64_t active_users = 0;
  Resource available, allocated, pending, reserved;
  int64_t allocated_containers = 0, pending_containers = 0, reserved_containers = 0;
};

/// Capacities are fractions of 1.
struct QueueReport {
  // The numbers are those of Hadoop's protobuf enum.
  enum class State : uint8_t { kStopped = 1, kRunning, kDraining };
  struct Partition {
    std::string label;
    float capacity = 0, absolute_capacity = 0, maximum_capacity = 0, absolute_maximum_capacity = 0;
    float master_share = 0;
    Resource effective_minimum, effective_maximum, configured_minimum, configured_maximum;
  };

  std::string name;
  std::string path;
  State state = State::kRunning;
  float capacity = 0, maximum_capacity = 0, current_capacity = 0;
  /// -1 if its capacity is not a weight.
  float weight = -1;
  int32_t max_parallel_applications = 0;
  /// "*" stands for all.
  std::vector<std::string> accessible_labels;
  std::optional<std::string> default_label;
  bool preemption_disabled = true;
  bool intra_queue_preemption_disabled = true;
  QueueStatistics statistics;
  std::vector<Partition> partitions;
  std::vector<QueueReport> children;
  std::vector<ApplicationReport> applications;
};

struct QueueQuery {
  std::string name;
  bool applications = false;
  bool children = false;
  bool recursive = false;
};

struct QueueRights {
  /// The full path.
  std::string queue;
  bool submit = false;
  bool administer = false;
};

struct Label {
  std::string name;
  bool exclusive = true;
};

/// A label that a node, or with port 0 every node of a host, carries.
struct NodeLabel {
  NodeId node;
  Label label;
};

}  // namespace bobbin::service

#include <algorithm>
#include <cmath>
#include <ranges>

#include "scheduler/model/text.h"
#include "webapp/format/quotas.h"
#include "webapp/format/resources.h"
#include "webapp/http/call.h"
#include "webapp/rest/rest.h"
#include "webapp/rest/usage_row.h"
#include "webapp/snapshot/queues.h"

namespace bobbin::webapp {
namespace {

using scheduler::CreationMethod;
using scheduler::Queue;
using scheduler::QueueCapacity;
using scheduler::QueueKind;
using scheduler::QueueUsage;
using scheduler::UserUsage;

float percent(float fraction) { return fraction * 100; }
float capped_percent(float fraction) { return percent(std::clamp(fraction, 0.0F, 1.0F)); }
/// Hadoop shows a maximum of nothing as no maximum.
float maximum_percent(float fraction) { return fraction < 1e-8F || fraction > 1 ? 100 : percent(fraction); }

/// Hadoop works out a user's limit on masters only to admit one, and shows zero where it has not.
Resource once_admitted(const Resource& limit, const scheduler::Usage& usage) {
  return usage.masters.is_zero() ? Resource() : limit;
}

/// Hadoop shows one limit for a user, whichever it worked out last, and none before they have an active application.
/// This is the one for the partition where they have the most at stake.
Resource shown_limit(const UserUsage& user) {
  if (user.active_apps == 0 || user.partitions.empty()) return {};
  const auto stake = [](const auto& row) { return row.usage.used + row.usage.pending; };
  return std::ranges::max_element(user.partitions, {}, stake)->limit;
}

/// /ws/v1/cluster/scheduler. The order of fields is Hadoop's, which readers of the XML may rely on.
class SchedulerDocument {
 public:
  SchedulerDocument(Writer& out, const QueuesSnapshot& snapshot)
      : out_(out), snapshot_(snapshot), tree_(snapshot.tree), resources_(out, snapshot.resources) {}

  void write_root() {
    const QueueKey key = scheduler::QueueTree::root();
    const Queue& root = tree_[key];
    const QueueCapacity& capacity = root.capacity(kDefaultPartition);
    out_.subtype("capacityScheduler");
    out_.field("capacity", percent(capacity.capacity));
    out_.field("usedCapacity", percent(row_for(snapshot_.usage[key].partitions, kDefaultPartition).used_capacity));
    out_.field("maxCapacity", maximum_percent(capacity.maximum));
    write_weights(capacity);
    write_vector(capacity.vector);
    out_.field("queueName", root.name);
    out_.field("queuePath", root.path);
    out_.field("maxParallelApps", root.max_parallel_apps);
    out_.field("isAbsoluteResource", is_absolute(root));
    write_children(root);
    write_capacities(root, snapshot_.usage[key]);
    write_health();
    write_policies(root);
    write_creation(root);
    write_quotas(out_, snapshot_.quotas[key], snapshot_.resources.types);
  }

 private:
  static bool is_absolute(const Queue& queue) { return queue.mode == scheduler::CapacityMode::kAbsolute; }

  /// Leaves come first, as in Hadoop.
  void write_children(const Queue& parent) {
    std::vector<QueueKey> children = parent.children;
    std::ranges::stable_partition(children, [&](QueueKey child) { return tree_[child].is_leaf(); });
    out_.wrapped_list("queues", "queue", children, [&](QueueKey child) {
      write_queue(tree_[child], snapshot_.usage[child]);
      write_quotas(out_, snapshot_.quotas[child], snapshot_.resources.types);
    });
  }

  void write_queue(const Queue& queue, const QueueUsage& usage) {
    if (queue.is_leaf()) out_.subtype("capacitySchedulerLeafQueueInfo");
    write_headline(queue, usage);
    if (!queue.is_leaf()) write_children(queue);
    write_use(queue, usage);
    resources_.write("minEffectiveCapacity", queue.capacity(kDefaultPartition).effective_min);
    resources_.write("maxEffectiveCapacity", queue.capacity(kDefaultPartition).effective_max);
    write_policies(queue);
    out_.field("autoCreateChildQueueEnabled", queue.kind == QueueKind::kManagedParent);
    write_template("leafQueueTemplate", queue, TemplateKind::kLegacyLeaf, "leaf-queue-template.");
    write_creation(queue);
    if (queue.is_leaf()) write_leaf(queue, usage);
  }

  void write_headline(const Queue& queue, const QueueUsage& usage) {
    const QueueCapacity& capacity = queue.capacity(kDefaultPartition);
    const scheduler::PartitionUsage& use = row_for(usage.partitions, kDefaultPartition);
    out_.field("queuePath", queue.path);
    out_.field("capacity", percent(capacity.capacity));
    out_.field("usedCapacity", percent(use.used_capacity));
    out_.field("maxCapacity", maximum_percent(capacity.maximum));
    out_.field("absoluteCapacity", capped_percent(capacity.absolute_capacity));
    out_.field("absoluteMaxCapacity", capped_percent(capacity.absolute_maximum));
    out_.field("absoluteUsedCapacity", capped_percent(use.absolute_used_capacity));
    write_weights(capacity);
    out_.field("numApplications", usage.applications);
    out_.field("maxParallelApps", queue.max_parallel_apps);
    out_.field("queueName", queue.name);
    out_.field("isAbsoluteResource", is_absolute(queue));
    out_.field("state", bobbin::to_string(queue.state));
  }

  void write_use(const Queue& queue, const QueueUsage& usage) {
    const scheduler::Usage& unlabelled = row_for(usage.partitions, kDefaultPartition).usage;
    resources_.write("resourcesUsed", unlabelled.used);
    out_.field("hideReservationQueues", false);
    out_.text_list("nodeLabels", queue.accessible_labels);
    out_.field("allocatedContainers", unlabelled.containers);
    out_.field("reservedContainers", unlabelled.reservations);
    out_.field("pendingContainers", unlabelled.pending_containers);
    write_capacities(queue, usage);
    // Hadoop lists a parent's usage of a label only once there has been some.
    std::vector<scheduler::PartitionUsage> rows = usage.partitions;
    std::erase_if(rows, [&](const scheduler::PartitionUsage& row) {
      return !queue.is_leaf() && row.partition != kDefaultPartition && !row.booked;
    });
    write_usage_rows(out_, "resources", rows, [&](const scheduler::PartitionUsage& row) {
      write_usage(out_, resources_, snapshot_.partitions.name(row.partition), row.usage);
      if (!queue.is_leaf()) return;
      write_master_usage(resources_, row.usage.masters, row.master_limit,
                         once_admitted(row.user_master_limit, row.usage));
    });
  }

  void write_weights(const QueueCapacity& capacity) {
    out_.field("weight", capacity.weight);
    out_.field("normalizedWeight", capacity.normalized_weight);
  }

  void write_vector(const CapacityVector& vector) {
    const auto types = std::views::iota(std::size_t{0}, std::size_t{vector.size});
    const auto& names = snapshot_.resources.types.list;
    std::array<std::string, kMaxResourceTypes> entries;
    std::string whole = "[";
    for (const std::size_t type : types) {
      entries[type] = vector_entry(vector, type);
      whole.append(type == 0 ? "" : ",").append(names[type].name).append("=").append(entries[type]);
    }
    out_.object("queueCapacityVectorInfo", [&] {
      out_.field("configuredCapacityVector", whole += ']');
      out_.list("capacityVectorEntries", types, [&](std::size_t type) {
        out_.field("resourceName", names[type].name);
        out_.field("resourceValue", entries[type]);
      });
    });
  }

  void write_capacities(const Queue& queue, const QueueUsage& usage) {
    out_.wrapped_list("capacities", "queueCapacitiesByPartition", usage.partitions, [&](const auto& use) {
      const QueueCapacity& capacity = queue.capacity(use.partition);
      out_.field("partitionName", snapshot_.partitions.name(use.partition));
      write_vector(capacity.vector);
      out_.field("capacity", percent(capacity.capacity));
      out_.field("usedCapacity", percent(use.used_capacity));
      out_.field("maxCapacity", maximum_percent(capacity.maximum));
      out_.field("absoluteCapacity", capped_percent(capacity.absolute_capacity));
      out_.field("absoluteUsedCapacity", capped_percent(use.absolute_used_capacity));
      out_.field("absoluteMaxCapacity", capped_percent(capacity.absolute_maximum));
      out_.field("maxAMLimitPercentage", queue.is_leaf() ? percent(capacity.max_am_percent) : 0.0F);
      write_weights(capacity);
      resources_.write_configured("configuredMinResource", capacity.configured_min);
      resources_.write_configured("configuredMaxResource", capacity.configured_max);
      resources_.write("effectiveMinResource", capacity.effective_min);
      resources_.write("effectiveMaxResource", capacity.effective_max);
    });
  }

  void write_policies(const Queue& queue) {
    resources_.write("maximumAllocation", queue.maximum_allocation);
    const std::pair<const char*, std::string> acls[] = {
        {"ADMINISTER_QUEUE", queue.administer_acl.text()},
        {"APPLICATION_MAX_PRIORITY", std::string(queue.priority_acl_text())},
        {"SUBMIT_APP", queue.submit_acl.text()}};
    out_.wrapped_list("queueAcls", "queueAcl", acls, [&](const auto& acl) {
      out_.field("accessType", acl.first);
      out_.field("accessControlList", acl.second);
    });
    out_.field("queuePriority", queue.priority);
    out_.field("orderingPolicyInfo",
               queue.is_leaf() ? bobbin::to_string(queue.app_order) : bobbin::to_string(queue.child_order));
  }

  void write_creation(const Queue& queue) {
    constexpr std::string_view kMethods[] = {"static", "dynamicLegacy", "dynamicFlexible"};
    out_.field("mode", to_string(queue.mode));
    out_.field("queueType", queue.is_leaf() ? "leaf" : "parent");
    out_.field("creationMethod", kMethods[static_cast<std::size_t>(queue.creation)]);
    const char* flexible = queue.creates_flexibly && !queue.is_leaf() ? "flexible" : "off";
    out_.field("autoCreationEligibility", queue.kind == QueueKind::kManagedParent ? "legacy" : flexible);
    if (queue.default_label) out_.field("defaultNodeLabelExpression", *queue.default_label);
    write_template("autoQueueTemplateProperties", queue, TemplateKind::kCommon);
    write_template("autoQueueParentTemplateProperties", queue, TemplateKind::kParent);
    write_template("autoQueueLeafTemplateProperties", queue, TemplateKind::kLeaf);
  }

  void write_template(std::string_view name, const Queue& queue, TemplateKind kind, const char* prefix = "") {
    if (queue.is_leaf()) return out_.empty_object(name);
    out_.wrapped_list(name, "property", tree_.child_template(queue.path, kind).texts, [&](const SettingText& text) {
      out_.field("name", prefix + std::string(text.name()));
      out_.field("value", text.value);
    });
  }

  void write_leaf(const Queue& leaf, const QueueUsage& usage) {
    const scheduler::PartitionUsage& unlabelled = row_for(usage.partitions, kDefaultPartition);
    const scheduler::Usage total = total_usage(usage.partitions);
    out_.field("numActiveApplications", usage.active_apps);
    out_.field("numPendingApplications", usage.waiting_apps);
    out_.field("numContainers", total.containers + total.reservations);
    out_.field("maxApplications", leaf.max_applications);
    out_.field("maxApplicationsPerUser", leaf.max_applications_per_user);
    out_.field("userLimit", leaf.user_limit_percent);
    out_.wrapped_list("users", "user", usage.users, [&](const UserUsage& user) { write_user(user); });
    out_.field("userLimitFactor", leaf.user_limit_factor);
    out_.field("configuredMaxAMResourceLimit", leaf.max_am_percent);
    resources_.write("AMResourceLimit", unlabelled.master_limit);
    resources_.write("usedAMResource", unlabelled.usage.masters);
    resources_.write("userAMResourceLimit", usage.users.empty()
                                                ? unlabelled.master_limit
                                                : once_admitted(unlabelled.user_master_limit, unlabelled.usage));
    out_.field("preemptionDisabled", leaf.preemption_disabled);
    out_.field("intraQueuePreemptionDisabled", leaf.intra_queue_preemption_disabled);
    out_.field("defaultPriority", leaf.default_priority);
    out_.field("isAutoCreatedLeafQueue", leaf.creation == CreationMethod::kLegacy);
    out_.field("maxApplicationLifetime", leaf.max_lifetime_s);
    out_.field("defaultApplicationLifetime", leaf.default_lifetime_s);
  }

  void write_user(const UserUsage& user) {
    out_.field("username", user.name);
    resources_.write("resourcesUsed", total_usage(user.partitions).used);
    out_.field("numPendingApplications", user.waiting_apps);
    out_.field("numActiveApplications", user.active_apps);
    resources_.write("AMResourceUsed", row_for(user.partitions, kDefaultPartition).usage.masters);
    resources_.write("userResourceLimit", shown_limit(user));
    write_usage_rows(out_, "resources", user.partitions, [&](const scheduler::UserPartitionUsage& row) {
      // Hadoop does not count a user's reservations or demand apart.
      write_usage(out_, resources_, snapshot_.partitions.name(row.partition), {.used = row.usage.used});
      write_master_usage(resources_, row.usage.masters, once_admitted(row.master_limit, row.usage), {});
    });
    out_.field("userWeight", user.weight);
    out_.field("isActive", user.active);
  }

  /// Bobbin keeps no record of its last operations, so this has the shape of Hadoop's before its first.
  void write_health() {
    constexpr const char* kOperations[] = {"last-allocation", "last-release", "last-preemption", "last-reservation"};
    constexpr const char* kCounts[] = {"releases", "allocations", "reservations"};
    out_.object("health", [&] {
      out_.field("lastrun", snapshot_.taken);
      out_.list("operationsInfo", kOperations, [&](const char* operation) {
        out_.field("operation", operation);
        for (const char* field : {"nodeId", "containerId", "queue"}) out_.field(field, "N/A");
      });
      out_.list("lastRunDetails", kCounts, [&](const char* operation) {
        out_.field("operation", operation);
        out_.field("count", 0);
        resources_.write("resources", {});
      });
    });
  }

  Writer& out_;
  const QueuesSnapshot& snapshot_;
  const scheduler::QueueTree& tree_;
  ResourceWriter resources_;
};

std::size_t expected_scheduler_bytes(const QueuesSnapshot& snapshot) {
  constexpr std::size_t kRowBytes = 2500;
  std::size_t rows = 0;
  for (const QueueKey queue : snapshot.order) {
    rows += 1 + snapshot.usage[queue].partitions.size() + snapshot.usage[queue].users.size();
  }
  return rows * kRowBytes * snapshot.resources.types.size();
}

}  // namespace

Outcome get_scheduler(Call& call) {
  auto snapshot = std::make_shared<const QueuesSnapshot>(call.service);
  const std::size_t bytes = expected_scheduler_bytes(*snapshot);
  return call.send_later({"scheduler"}, bytes, [snapshot = std::move(snapshot)](Writer& out) {
    out.object("schedulerInfo", [&] { SchedulerDocument(out, *snapshot).write_root(); });
  });
}

}  // namespace bobbin::webapp

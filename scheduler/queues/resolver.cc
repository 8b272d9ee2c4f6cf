#include "scheduler/queues/resolver.h"

#include <algorithm>

#include "scheduler/model/text.h"
#include "scheduler/queues/blame.h"

namespace bobbin::scheduler {
namespace {

bool names_label(const Queue& queue, const std::string& label) {
  return queue.accesses_every_partition || std::ranges::binary_search(queue.accessible_labels, label);
}

std::vector<PartitionKey> keys_of_labels(const std::vector<std::string>& labels, const Partitions& partitions) {
  std::vector<PartitionKey> keys;
  for (const std::string& label : labels) {
    if (const PartitionKey key = partitions.find(label)) keys.push_back(key);
  }
  return keys;
}

/// Where a setting was written for the queue or its nearest ancestor; null if nowhere.
const SettingText* inherited_text(const SchedulerSpec& spec, std::string_view path, std::string_view name) {
  for (;; path = path.substr(0, path.rfind('.'))) {
    const SettingText* text = spec.queue(path).settings.text(name);
    if (text != nullptr || path == kRootQueue) return text;
  }
}

}  // namespace

Queue outline_queue(const Queue* parent, std::string_view name, QueueKind kind) {
  Queue queue{.kind = kind, .name = std::string(name)};
  queue.path = parent != nullptr ? std::string(parent->path).append(1, '.').append(name) : queue.name;
  queue.depth = parent != nullptr ? parent->depth + 1 : 0;
  return queue;
}

QueueState initial_state(const Queue& queue, QueueState parent_state, Problems& problems) {
  const std::optional<QueueState> written = queue.settings->state;
  if (parent_state == QueueState::kRunning) return written.value_or(QueueState::kRunning);
  if (written == QueueState::kRunning) {
    problems.push_back(blame(queue, "state",
                             queue.path + " cannot be RUNNING under a stopped parent; remove this key, or set the "
                                          "parent's state to RUNNING"));
  }
  return QueueState::kStopped;
}

void Resolver::refuse(const Queue& queue, std::string_view name, std::string message) {
  problems_.push_back(blame(queue, name, std::move(message)));
}

void Resolver::resolve(Queue& queue, const Queue* parent) {
  const QueueSettings& settings = *queue.settings;
  const Acl default_acl = parent == nullptr ? Acl::everyone() : Acl();
  queue.submit_acl = settings.submit_acl.value_or(default_acl);
  queue.administer_acl = settings.administer_acl.value_or(default_acl);
  queue.priority = settings.priority.value_or(0);
  queue.default_priority = settings.default_priority.value_or(0);
  queue.max_parallel_apps = settings.max_parallel_apps.value_or(spec_.queue_defaults.max_parallel_apps);
  queue.creates_flexibly = queue.kind == QueueKind::kParent &&
                           (queue.creation == CreationMethod::kFlexible || settings.flexible_creation.value_or(false));
  resolve_labels(queue, parent);
  resolve_capacities(queue, parent);
  resolve_orders(queue, parent);
  resolve_users(queue, parent);
  resolve_lifetimes(queue, parent);
  resolve_allocation(queue, parent);
  resolve_preemption(queue, parent);
}

void Resolver::resolve_labels(Queue& queue, const Queue* parent) {
  const QueueSettings& settings = *queue.settings;
  if (parent == nullptr) {
    queue.accessible_labels = {"*"};
  } else {
    queue.accessible_labels = settings.accessible_labels ? *settings.accessible_labels : parent->accessible_labels;
  }
  queue.accesses_every_partition = queue.accessible_labels.size() == 1 && queue.accessible_labels.front() == "*";
  queue.accessible_partitions = keys_of_labels(queue.accessible_labels, partitions_);
  queue.default_label = settings.default_label;
  queue.borrowing_obeys_limits =
      settings.borrowing_obeys_limits.value_or(parent != nullptr && parent->borrowing_obeys_limits);

  if (parent != nullptr) {
    const auto foreign = std::ranges::find_if_not(
        queue.accessible_labels, [&](const std::string& label) { return names_label(*parent, label); });
    if (foreign != queue.accessible_labels.end()) {
      refuse(queue, "accessible-node-labels",
             quote(*foreign) + " is not among the labels of " + parent->path + "; add it there, or remove it here");
    }
    if (!queue.default_label && std::ranges::includes(queue.accessible_labels, parent->accessible_labels)) {
      queue.default_label = parent->default_label;
    }
  }
  if (!queue.is_leaf() || !queue.default_label) return;
  for (const std::string& label : split_list(*queue.default_label, "&")) {
    if (names_label(queue, label)) continue;
    refuse(queue, "default-node-label-expression",
           quote(label).append(" is not a label that the queue may use; add it to its accessible-node-labels"));
  }
}

void Resolver::resolve_orders(Queue& queue, const Queue* parent) {
  const QueueSettings& settings = *queue.settings;
  queue.child_order = settings.child_order.value_or(parent != nullptr ? parent->child_order : ChildOrder::kUtilization);
  queue.app_order = settings.app_order.value_or(AppOrder::kFifo);
  queue.size_based_weight = queue.app_order == AppOrder::kFair && settings.size_based_weight.value_or(false);
  if (queue.app_order == AppOrder::kFifoWithPartitions && settings.exclusive_partitions) {
    queue.exclusive_partitions = keys_of_labels(*settings.exclusive_partitions, partitions_);
  }
  if (queue.is_leaf() && settings.child_order) {
    refuse(queue, "ordering-policy",
           quote(to_string(queue.child_order)) + " orders queues, but " + queue.path + " is a leaf; use fifo or fair");
  } else if (!queue.is_leaf() && settings.app_order) {
    refuse(queue, "ordering-policy",
           quote(to_string(queue.app_order)) + " orders applications, but " + queue.path +
               " is a parent; set it on the leaves, and use utilization or priority-utilization here");
  }
}

void Resolver::resolve_users(Queue& queue, const Queue* parent) {
  const QueueSettings& settings = *queue.settings;
  queue.user_limit_percent = settings.user_limit_percent.value_or(spec_.queue_defaults.user_limit_percent);
  queue.user_limit_factor = settings.user_limit_factor.value_or(spec_.queue_defaults.user_limit_factor);
  if (parent != nullptr && settings.user_weights.empty()) {
    queue.user_weights = parent->user_weights;
  } else {
    auto weights = std::make_shared<UserWeights>(settings.user_weights);
    if (parent != nullptr) weights->insert(parent->user_weights->begin(), parent->user_weights->end());
    queue.user_weights = std::move(weights);
  }

  if (!queue.is_leaf() || settings.defective()) return;
  const float heaviest = 100.0F / std::min(100.0F, queue.user_limit_percent);
  const auto misfit = std::ranges::find_if(
      *queue.user_weights, [&](const auto& entry) { return entry.second < 0 || entry.second > heaviest; });
  if (misfit == queue.user_weights->end()) return;
  const std::string name = "user-settings." + misfit->first + ".weight";
  std::string message = show_number(misfit->second) + " is not a weight from 0 to " + show_number(heaviest) +
                        ", which is 100 divided by the minimum-user-limit-percent of " + queue.path + "; change either";
  const SettingText* text = inherited_text(spec_, queue.path, name);
  problems_.push_back(text != nullptr ? blame(*text, std::move(message)) : blame(queue, name, std::move(message)));
}

void Resolver::resolve_lifetimes(Queue& queue, const Queue* parent) {
  queue.max_lifetime_s = queue.settings->max_lifetime_s.value_or(-1);
  queue.default_lifetime_s = queue.settings->default_lifetime_s.value_or(-1);
  queue.default_lifetime_is_set = queue.default_lifetime_s >= 0;
  if (parent == nullptr) return;

  if (queue.max_lifetime_s < 0) queue.max_lifetime_s = parent->max_lifetime_s;
  if (!queue.default_lifetime_is_set && parent->default_lifetime_is_set) {
    // With no maximum this is negative, so a default is only inherited together with a maximum.
    queue.default_lifetime_s = std::min(parent->default_lifetime_s, queue.max_lifetime_s);
    queue.default_lifetime_is_set = true;
  }
  if (queue.max_lifetime_s > 0 && queue.default_lifetime_s > queue.max_lifetime_s) {
    refuse(queue, "default-application-lifetime",
           with_thousands(queue.default_lifetime_s) + " s is longer than the maximum-application-lifetime of " +
               queue.path + ", " + with_thousands(queue.max_lifetime_s) + " s; lower the one or raise the other");
  }
  if (queue.default_lifetime_s <= 0) queue.default_lifetime_s = queue.max_lifetime_s;
}

void Resolver::resolve_allocation(Queue& queue, const Queue* parent) {
  const QueueSettings& settings = *queue.settings;
  queue.minimum_allocation = spec_.minimum_allocation;
  queue.maximum_allocation = parent != nullptr ? parent->maximum_allocation : spec_.maximum_allocation;
  const auto refuse_excess = [&](std::string_view name, const std::string& amount, const std::string& limit) {
    refuse(queue, name,
           amount + " is more than the cluster's largest container, " + limit +
               "; lower it, or raise yarn.scheduler.maximum-allocation-* in yarn-site.xml");
  };
  const auto set_one = [&](std::string_view name, std::optional<int32_t> amount, std::size_t type) {
    if (!amount || *amount == -1) return;
    queue.maximum_allocation[type] = *amount;
    if (*amount > spec_.maximum_allocation[type]) {
      refuse_excess(name, with_thousands(*amount), with_thousands(spec_.maximum_allocation[type]));
    }
  };

  if (!settings.maximum_allocation) {
    set_one("maximum-allocation-mb", settings.maximum_allocation_mb, kMemory);
    set_one("maximum-allocation-vcores", settings.maximum_allocation_vcores, kVcores);
    return;
  }
  queue.maximum_allocation = *settings.maximum_allocation;
  if (!queue.maximum_allocation.fits_in(spec_.maximum_allocation)) {
    refuse_excess("maximum-allocation", spec_.resource_types.describe(queue.maximum_allocation),
                  spec_.resource_types.describe(spec_.maximum_allocation));
  }
}

void Resolver::resolve_preemption(Queue& queue, const Queue* parent) const {
  const QueueSettings& settings = *queue.settings;
  queue.preemption_disabled = !spec_.monitors_enabled ||
                              settings.preemption_disabled.value_or(parent != nullptr && parent->preemption_disabled);
  queue.intra_queue_preemption_disabled_in_hierarchy =
      !spec_.preemption.intra_queue.enabled ||
      settings.intra_queue_preemption_disabled.value_or(parent != nullptr &&
                                                        parent->intra_queue_preemption_disabled_in_hierarchy);
  queue.intra_queue_preemption_disabled =
      queue.preemption_disabled || queue.intra_queue_preemption_disabled_in_hierarchy;
}

}  // namespace bobbin::scheduler

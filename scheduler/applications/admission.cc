#include "scheduler/applications/admission.h"

#include <string>

#include "scheduler/model/text.h"

namespace bobbin::scheduler {
namespace {

Error admission_refusal(std::string message) { return {ErrorCode::kRefused, std::move(message)}; }

std::string queue_key(const Queue& queue, std::string_view setting) {
  return std::string(kCapacityPrefix).append(queue.path).append(".").append(setting);
}

int32_t runnable_apps_of(const State& state, QueueKey leaf, std::string_view user) {
  const auto& members = state.leaf(leaf).members;
  const auto found = members.find(state.user_names.find(user));
  if (found == members.end()) return 0;
  return state.members[found->second].waiting_apps + state.members[found->second].active_apps;
}

}  // namespace

Result<void> check_admission(const State& state, QueueKey key, std::string_view user) {
  const Queue& queue = state.tree[key];
  if (!queue.is_leaf()) {
    return admission_refusal("Queue " + queue.path + " is a parent, and only leaf queues run applications.");
  }
  for (const QueueKey level : {key, queue.parent}) {
    if (!level || state.tree[level].state == QueueState::kRunning) continue;
    return admission_refusal("Queue " + state.tree[level].path + " is " +
                             std::string(to_string(state.tree[level].state)) + " and takes no new applications. Set " +
                             queue_key(state.tree[level], "state") + " to RUNNING.");
  }
  if (queue.creation == CreationMethod::kLegacy) return {};
  const LeafState& leaf = state.leaf(key);
  if (const int count = leaf.held.size() + leaf.waiting.size() + leaf.active.size(); count >= queue.max_applications) {
    return admission_refusal("Queue " + queue.path + " already has " + std::to_string(count) +
                             " applications, which is its limit. Raise " + queue_key(queue, "maximum-applications") +
                             ".");
  }
  if (const int count = runnable_apps_of(state, key, user); count >= queue.max_applications_per_user) {
    return admission_refusal("Queue " + queue.path + " already has " + std::to_string(count) +
                             " applications from user " + quote(user) + ", which is its limit for one user. Raise " +
                             queue_key(queue, "maximum-applications") + " or " + queue_key(queue, "user-limit-factor") +
                             ".");
  }
  return {};
}

Result<void> check_cluster_admission(const State& state) {
  const int32_t count = state.queues[QueueTree::root()].applications;
  if (count < state.spec().max_applications) return {};
  return admission_refusal("The cluster already has " + std::to_string(count) +
                           " applications, which is its limit. Raise " + std::string(kCapacityPrefix) +
                           "maximum-applications.");
}

Result<void> check_label_access(const State& state, const Application& app, QueueKey key) {
  const Queue& queue = state.tree[key];
  for (const PartitionKey partition : app.requested_partitions) {
    if (queue.can_access(partition)) continue;
    return admission_refusal(
        "Queue " + queue.path + " may not use the label " + quote(state.partitions.name(partition)) +
        ", which the application has asked for. Add it to " + queue_key(queue, "accessible-node-labels") + ".");
  }
  return {};
}

}  // namespace bobbin::scheduler

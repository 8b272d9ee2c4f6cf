#include <algorithm>

#include "scheduler/model/text.h"
#include "scheduler/queues/queue_tree.h"

namespace bobbin::scheduler {
namespace {

bool admits(const Acl& acl, const Requester& who) { return acl.allows(who.user, who.groups, who.real_user); }

bool may_submit_to(const QueueTree& tree, QueueKey queue, const Requester& who) {
  return tree.has_access(queue, QueueAcl::kSubmit, who) || tree.has_access(queue, QueueAcl::kAdminister, who);
}

}  // namespace

bool QueueTree::has_access(QueueKey queue, QueueAcl acl, const Requester& who) const {
  for (QueueKey key = queue; key; key = queues_[key].parent) {
    if (admits(acl == QueueAcl::kSubmit ? queues_[key].submit_acl : queues_[key].administer_acl, who)) return true;
  }
  return false;
}

bool QueueTree::may_submit(std::string_view name, const Requester& who) const {
  if (!spec_->acls_enabled) return true;
  if (const QueueKey queue = find(name).key) return may_submit_to(*this, queue, who);
  const Result<Gap> gap = find_gap(name);
  // Directly under a queue that exists, the ACLs speak first, whether or not it creates queues.
  if (!gap || (gap->names.size() > 1 && !check_creation(*gap))) return true;
  if (may_submit_to(*this, gap->base, who)) return true;

  const bool legacy = queues_[gap->base].kind == QueueKind::kManagedParent;
  std::string parent_path = queues_[gap->base].path;
  for (const std::string& missing : gap->names) {
    const QueueSettings settings =
        template_for(parent_path, legacy ? CreationMethod::kLegacy : CreationMethod::kFlexible,
                     &missing == &gap->names.back() ? QueueKind::kLeaf : QueueKind::kParent);
    if (admits(settings.submit_acl.value_or(Acl()), who) || admits(settings.administer_acl.value_or(Acl()), who)) {
      return true;
    }
    parent_path.append(".").append(missing);
  }
  return false;
}

Result<int32_t> QueueTree::admit_priority(QueueKey queue, std::optional<int32_t> requested,
                                          const Requester& who) const {
  const Queue* leaf = queue && queues_[queue].is_leaf() ? &queues_[queue] : nullptr;
  const int32_t queue_default = leaf != nullptr ? leaf->default_priority : 0;
  if (leaf == nullptr || !spec_->acls_enabled || !leaf->settings->priority_acls ||
      leaf->settings->priority_acls->empty()) {
    return std::min(requested.value_or(queue_default), spec_->max_app_priority);
  }

  // Someone who is in several groups has the default of the lowest, and the maximum of the highest.
  std::optional<int32_t> highest;
  for (const PriorityAcl& group : *leaf->settings->priority_acls) {
    if (!admits(group.acl, who)) continue;
    if (!requested) requested = group.default_priority.value_or(queue_default);
    highest = group.max_priority;
  }
  const int32_t priority = std::min(requested.value_or(queue_default), spec_->max_app_priority);
  if (highest && priority <= *highest) return priority;
  return Error{ErrorCode::kAccessDenied,
               "User " + std::string(who.user) + " may not use priority " + std::to_string(priority) + " in queue " +
                   leaf->path + ": its acl_application_max_priority " +
                   (highest ? "allows them " + std::to_string(*highest) + " at most" : "does not name them")};
}

std::optional<int32_t> QueueTree::workflow_priority(QueueKey queue, std::span<const std::string> tags) const {
  if (!spec_->workflow_priorities_override) return std::nullopt;
  std::string_view workflow;
  for (const std::string& tag : tags) {
    if (trim(tag).starts_with(spec_->workflow_tag_prefix))
      workflow = trim(tag).substr(spec_->workflow_tag_prefix.size());
  }
  // The nearest queue decides, and of its mappings the last. Mappings for the root do not act.
  for (QueueKey key = queue; key && key != root() && !workflow.empty(); key = queues_[key].parent) {
    std::optional<int32_t> priority;
    for (const WorkflowPriority& mapping : spec_->workflow_priorities) {
      if (mapping.workflow == workflow && mapping.queue == queues_[key].path) priority = mapping.priority;
    }
    if (priority) return priority;
  }
  return std::nullopt;
}

}  // namespace bobbin::scheduler

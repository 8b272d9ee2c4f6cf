#include <algorithm>

#include "scheduler/model/text.h"
#include "scheduler/queues/queue_tree.h"
#include "scheduler/queues/resolver.h"
#include "scheduler/queues/sibling_rules.h"

namespace bobbin::scheduler {
namespace {

constexpr int32_t kDefaultMaxChildren = 1000;
constexpr std::size_t kMaxCreatedPathBytes = 1024;

Error cannot_create(std::string_view path, const std::string& cause) {
  return {.message = "Queue " + quote(path) + " does not exist and cannot be created: " + cause};
}

Result<void> check_child_count(const Queue& parent) {
  const bool legacy = parent.kind == QueueKind::kManagedParent;
  const int32_t limit = (legacy ? parent.settings->legacy_max_queues : parent.settings->flexible_max_queues)
                            .value_or(kDefaultMaxChildren);
  if (std::ssize(parent.children) < limit) return {};
  return Error{.message = parent.path + " has reached its limit of " + with_thousands(limit) + " queues; raise " +
                          setting_key(parent.path, legacy ? "auto-create-child-queue.max-queues"
                                                          : "auto-queue-creation-v2.max-queues")};
}

Result<void> check_weighted_siblings(const QueueTree& tree, const Queue& parent) {
  if (!tree.spec().legacy_queue_mode || parent.kind == QueueKind::kManagedParent) return {};
  std::vector<const Queue*> siblings(parent.children.size());
  std::ranges::transform(parent.children, siblings.begin(), [&](QueueKey key) { return &tree[key]; });
  if (common_mode(parent, siblings) == CapacityMode::kWeight) return {};
  return Error{.message = "the queues under " + parent.path +
                          " do not have weights; give them capacities such as 1w, or set legacy-queue-mode.enabled to "
                          "false"};
}

}  // namespace

Result<QueueTree::Gap> QueueTree::find_gap(std::string_view path) const {
  if (path.size() > kMaxCreatedPathBytes) return Error{.message = "its path is longer than 1,024 bytes"};
  std::vector<std::string_view> parts = split(path, '.');
  if (parts.size() < 2) return Error{.message = "only a path with a parent, such as root.PARENT.NAME, creates a queue"};
  parts.front() = trim(parts.front());
  parts.back() = trim(parts.back());
  if (std::ranges::any_of(parts, [](std::string_view part) { return trim(part).empty(); })) {
    return Error{.message = "its path has an empty part"};
  }
  const FoundQueue top = find(parts.front());
  if (top.ambiguous) return Error{.message = "several queues are called " + quote(parts.front()) + "; use a full path"};
  if (!top.key) return Error{.message = "there is no queue " + quote(parts.front())};

  Gap gap{.base = top.key};
  std::string reached = queues_[top.key].path;
  for (const std::string_view part : std::span(parts).subspan(1)) {
    if (const auto found = by_path_.find(reached.append(".").append(part)); found != by_path_.end()) {
      gap = {.base = found->second};
    } else {
      gap.names.emplace_back(part);
    }
  }
  return gap;
}

Result<void> QueueTree::check_creation(const Gap& gap) const {
  const Queue& base = queues_[gap.base];
  if (base.is_leaf()) return Error{.message = base.path + " is a leaf"};
  if (base.depth + std::ssize(gap.names) > kMaxQueueDepth) {
    return Error{.message = "it would be more than " + std::to_string(kMaxQueueDepth) + " levels deep"};
  }
  if (base.kind == QueueKind::kManagedParent) {
    if (gap.names.size() == 1) return {};
    return Error{.message = base.path + " creates only leaves, directly below itself"};
  }
  if (!base.creates_flexibly) {
    return Error{.message = base.path + " does not create queues; set " +
                            setting_key(base.path, "auto-queue-creation-v2.enabled") + " to true"};
  }
  const Queue* listed = &base;
  while (listed->creation != CreationMethod::kStatic) listed = &queues_[listed->parent];
  const int32_t limit = listed->settings->flexible_max_depth.value_or(spec_->queue_defaults.flexible_max_depth);
  if (base.depth - listed->depth + std::ssize(gap.names) <= limit) return {};
  return Error{.message = "it would be more than " + std::to_string(limit) + " levels below " + listed->path +
                          "; raise " + setting_key(listed->path, "auto-queue-creation-v2.maximum-queue-depth")};
}

/// The queues that fill the gap, top down, not yet linked to their parents.
Result<std::vector<Queue>> QueueTree::plan_creation(const Gap& gap, const Partitions& partitions) const {
  if (Result<void> allowed = check_creation(gap); !allowed) return allowed.error();
  if (Result<void> allowed = check_weighted_siblings(*this, queues_[gap.base]); !allowed) return allowed.error();
  std::vector<Queue> planned;
  for (const std::string& name : gap.names) {
    const Queue& parent = planned.empty() ? queues_[gap.base] : planned.back();
    if (Result<void> allowed = check_child_count(parent); !allowed) return allowed.error();
    Problems problems;
    const QueueKind kind = &name == &gap.names.back() ? QueueKind::kLeaf : QueueKind::kParent;
    Queue queue = resolve_created(parent, name, kind, partitions, problems);
    queue.state = initial_state(queue, parent.state, problems);
    if (!problems.empty()) return Error{.message = problems.front().key + ": " + problems.front().message};
    planned.push_back(std::move(queue));
  }
  return planned;
}

Result<QueueKey> QueueTree::create_leaf(std::string_view path, const Partitions& partitions) {
  const Result<Gap> gap = find_gap(path);
  if (!gap) return cannot_create(path, gap.error().message);
  if (gap->names.empty()) {
    const Queue& found = queues_[gap->base];
    if (!found.is_leaf()) return Error{.message = "Queue " + found.path + " is not a leaf"};
    // The path that created a queue leads to it again; otherwise a partial path is no name.
    if (found.creation != CreationMethod::kStatic) return gap->base;
    return Error{.message = "Queue " + quote(path) + " does not exist; use the full path, " + found.path};
  }
  Result<std::vector<Queue>> planned = plan_creation(*gap, partitions);
  if (!planned) return cannot_create(path, planned.error().message);
  if (queues_[gap->base].kind == QueueKind::kManagedParent) {
    const Result<void> admitted = admit_managed_leaf(gap->base, planned->front(), partitions);
    if (!admitted) return cannot_create(path, admitted.error().message);
  }

  QueueKey last = gap->base;
  for (Queue& queue : *planned) {
    const QueueKey parent = queue.parent = last;
    last = add(std::move(queue));
    queues_[parent].children.push_back(last);
  }
  update_capacities_below(gap->base, partitions);
  return last;
}

std::vector<QueueKey> QueueTree::expire_idle_queues(const Partitions& partitions, const QueueLoad& load) {
  std::vector<QueueKey> expired;
  std::vector<QueueKey> parents;
  for (const QueueKey key : subtree()) {
    Queue& queue = queues_[key];
    const bool idle = queue.creation == CreationMethod::kFlexible && queue.children.empty() &&
                      queue.settings->auto_removal.value_or(true) && load.applications(key) == 0;
    if (std::exchange(queue.marked_idle, idle) && idle) {
      expired.push_back(key);
      parents.push_back(queue.parent);
      forget_name(key);
      queues_.erase(key);
    }
  }
  std::ranges::sort(parents);
  parents.erase(std::ranges::unique(parents).begin(), parents.end());
  for (const QueueKey parent : parents) {
    std::erase_if(queues_[parent].children, [&](QueueKey child) { return !contains(child); });
  }
  if (!expired.empty()) update_capacities(partitions);
  return expired;
}

}  // namespace bobbin::scheduler

#include "scheduler/placement/targets.h"

#include <algorithm>

#include "scheduler/model/text.h"
#include "scheduler/queues/queue_tree.h"

namespace bobbin::scheduler {
namespace {

std::string_view parent_of_target(std::string_view path) {
  const std::size_t dot = path.rfind('.');
  return path.substr(0, dot == std::string_view::npos ? 0 : dot);
}

/// A rule may create a leaf, and under flexible creation also the leaf's parent.
bool rule_can_create(const QueueTree& tree, std::string_view path) {
  const std::string_view parent = parent_of_target(path);
  if (tree.find(parent).key) return creates_children(tree, parent);
  const QueueKey grandparent = tree.find(parent_of_target(parent)).key;
  return grandparent && tree[grandparent].creates_flexibly;
}

}  // namespace

bool is_rule_variable(std::string_view part) {
  return std::ranges::find(kRuleVariables, part) != std::end(kRuleVariables);
}

std::vector<std::string_view> target_parts(std::string_view target) {
  return split(target.substr(0, target.find_last_not_of('.') + 1), '.');
}

Result<std::string> anchor_path(const QueueTree& tree, std::string_view path) {
  const std::string_view first = path.substr(0, path.find('.'));
  const FoundQueue found = tree.find(first);
  if (found.key) return std::string(tree[found.key].path).append(path.substr(first.size()));
  return Error{.message = found.ambiguous ? "several queues are named " + quote(first) + ", so it takes a full path"
                                          : "there is no queue " + quote(first)};
}

bool creates_children(const QueueTree& tree, std::string_view path) {
  const QueueKey key = tree.find(path).key;
  return key && (tree[key].kind == QueueKind::kManagedParent || tree[key].creates_flexibly);
}

Result<std::string> resolve_leaf(const QueueTree& tree, std::string_view path, bool may_create) {
  if (std::ranges::any_of(split(path, '.'), &std::string_view::empty)) {
    return Error{.message = "the path " + quote(path) + " lacks a name"};
  }
  Result<std::string> full = anchor_path(tree, path);
  if (!full) return full;
  if (const QueueKey existing = tree.find(*full).key) {
    if (tree[existing].is_leaf()) return full;
    return Error{.message = quote(*full) + " is a parent queue, and only leaves take applications"};
  }
  if (!rule_can_create(tree, *full)) {
    return Error{.message = "there is no queue " + quote(*full) + ", and its parent does not create queues"};
  }
  if (!may_create) return Error{.message = "there is no queue " + quote(*full) + ", and the rule may not create it"};
  return full;
}

}  // namespace bobbin::scheduler

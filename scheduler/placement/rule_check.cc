#include <algorithm>

#include "scheduler/model/text.h"
#include "scheduler/placement/placement.h"
#include "scheduler/placement/targets.h"
#include "scheduler/queues/queue_tree.h"

namespace bobbin::scheduler {
namespace {

/// `prefix` is the part of a target before its first variable.
Result<void> check_fixed_prefix(const QueueTree& tree, std::string_view prefix) {
  const Result<std::string> full = anchor_path(tree, prefix);
  if (!full) return full.error();
  const QueueKey existing = tree.find(*full).key;
  if (existing && tree[existing].is_leaf()) {
    return Error{.message = quote(*full) + " is a leaf, so no queue can be below it"};
  }
  if (existing || creates_children(tree, full->substr(0, full->rfind('.')))) return {};
  return Error{.message = "there is no queue " + quote(*full) + ", and its parent does not create queues"};
}

/// What a variable stands for, and so all that follows it, is only known at a submission.
Result<void> check_target(const QueueTree& tree, std::string_view target) {
  std::vector<std::string> fixed;
  const std::vector<std::string_view> parts = target_parts(target);
  for (const std::string_view part : parts) {
    if (is_rule_variable(part)) break;
    if (part.empty()) return Error{.message = "the path " + quote(target) + " lacks a name"};
    fixed.emplace_back(part);
  }
  if (fixed.empty()) return {};
  if (fixed.size() < parts.size()) return check_fixed_prefix(tree, join(fixed, "."));
  const Result<std::string> leaf = resolve_leaf(tree, join(fixed, "."), true);
  if (!leaf) return leaf.error();
  return {};
}

}  // namespace

Problems check_placement(const PlacementSpec& spec, const QueueTree& tree) {
  Problems problems;
  for (const MappingRule& rule : spec.rules) {
    if (rule.action != MappingRule::Action::kPlace) continue;
    if (const Result<void> checked = check_target(tree, rule.target); !checked) {
      problems.push_back(
          {.origin = rule.origin,
           .key = rule.key,
           .message = std::string(rule.text).append(" leads nowhere: ").append(checked.error().message)});
    }
  }
  return problems;
}

}  // namespace bobbin::scheduler

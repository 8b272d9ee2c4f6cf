#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scheduler/model/result.h"

namespace bobbin::scheduler {

class QueueTree;

// What placing and checking share: the parts of a rule's target, and how a path resolves in the tree.

inline constexpr std::string_view kRuleVariables[] = {"%user",        "%primary_group", "%secondary_group",
                                                      "%application", "%specified",     "%default"};

bool is_rule_variable(std::string_view part);

/// The names between a target's dots. Dots at its end count for nothing.
std::vector<std::string_view> target_parts(std::string_view target);

/// `path` with its first part, which may be a short name, replaced by that queue's full path.
Result<std::string> anchor_path(const QueueTree& tree, std::string_view path);

/// Whether the queue at `path` exists and makes children on demand.
bool creates_children(const QueueTree& tree, std::string_view path);

/// The full path of the leaf that `path` names or, with `may_create`, would make; or why there is none.
Result<std::string> resolve_leaf(const QueueTree& tree, std::string_view path, bool may_create);

}  // namespace bobbin::scheduler

#pragma once

#include <span>
#include <string>
#include <string_view>

#include "scheduler/model/placement_spec.h"
#include "scheduler/model/problem.h"
#include "scheduler/model/result.h"

namespace bobbin::scheduler {

class QueueTree;

/// What mapping rules can see of a submission.
struct PlacementRequest {
  std::string_view user;
  /// The primary group comes first.
  std::span<const std::string> groups;
  std::string_view application_name;
  /// Empty or "default" if the submitter chose none.
  std::string_view queue;
};

struct Placement {
  /// If a rule decided, the full path of a leaf queue that exists or that its parent may create. Otherwise the queue
  /// as requested, unchecked.
  std::string queue;
  /// The rule that decided, if any. It points into the spec.
  const MappingRule* rule = nullptr;
  /// Whether that rule's target was unusable, so that it fell back to the default queue.
  bool fell_back = false;
};

/// Chooses a submission's queue, or says which rule rejects it and why. Changes nothing.
Result<Placement> place(const PlacementSpec& spec, const QueueTree& tree, const PlacementRequest& request);

/// An error for each rule whose target can never be a leaf queue of this tree.
Problems check_placement(const PlacementSpec& spec, const QueueTree& tree);

}  // namespace bobbin::scheduler

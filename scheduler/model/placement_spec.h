#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scheduler/model/problem.h"

namespace bobbin {

/// One rule that chooses an application's queue. `u:`, `g:` and application-name mappings and JSON rules all become
/// this.
struct MappingRule {
  /// What `pattern` is compared with.
  enum class Subject : uint8_t { kAnyone, kUser, kGroup, kApplicationName };
  enum class Action : uint8_t { kPlace, kSetDefault, kReject };
  /// What happens when the rule matches but its target is no leaf queue and cannot become one.
  enum class Fallback : uint8_t { kSkip, kPlaceDefault, kReject };

  Subject subject = Subject::kAnyone;
  std::string pattern;
  Action action = Action::kPlace;
  /// A queue's name or path. Any part may be a variable: %user, %primary_group, %secondary_group, %application,
  /// %specified or %default.
  std::string target;
  bool may_create = true;
  Fallback fallback = Fallback::kSkip;

  /// For people: which rule it is ("the mapping 'u:alice:a'", "JSON rule 3"), and where it was written.
  std::string text;
  std::string key;
  Origin origin;

  bool operator==(const MappingRule&) const = default;
};

struct PlacementSpec {
  /// The first rule that gives an answer decides.
  std::vector<MappingRule> rules;
  /// Whether the rules also apply to a submission that names its queue.
  bool overrides_requested_queue = false;

  bool operator==(const PlacementSpec&) const = default;
};

}  // namespace bobbin

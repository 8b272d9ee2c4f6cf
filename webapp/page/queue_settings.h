#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scheduler/queues/queue_tree.h"

namespace bobbin::webapp {

struct EffectiveSetting {
  /// Relative to the queue: "user-limit-factor".
  std::string name;
  std::string value;
  /// What was written for this queue or its template. Null for a default or an inherited value.
  const SettingText* written = nullptr;
};

/// The settings that act on the queue, and then any others that were written for it.
std::vector<EffectiveSetting> effective_settings(const scheduler::QueueTree& tree, QueueKey key);

}  // namespace bobbin::webapp

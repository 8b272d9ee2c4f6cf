#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "conf/properties/properties.h"
#include "scheduler/model/result.h"

namespace bobbin::service {

inline constexpr std::size_t kMaxQueuesAddedOrRemoved = 5000;

/// Keys with their new values. An empty value takes the key away.
using SettingChanges = std::vector<std::pair<std::string, std::string>>;

struct QueueChange {
  /// In full: "root.a.b".
  std::string path;
  /// Keys are relative to the queue: "capacity".
  SettingChanges settings;
};

/// An edit of the scheduler's configuration. Its parts apply in this order.
struct Mutation {
  /// Paths. A queue's settings and those of the queues below it go with it.
  std::vector<std::string> removed;
  std::vector<QueueChange> added;
  std::vector<QueueChange> updated;
  /// Keys are whole.
  SettingChanges global;
};

/// The properties after the edit. Whether they make a valid configuration is not checked.
Result<conf::Properties> apply_mutation(conf::Properties properties, const Mutation& mutation);

}  // namespace bobbin::service

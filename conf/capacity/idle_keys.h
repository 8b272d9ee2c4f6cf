#pragma once

#include <string>
#include <string_view>

#include "conf/capacity/queue_keys.h"
#include "scheduler/model/names.h"
#include "scheduler/model/scheduler_spec.h"

// Hadoop accepts many keys of queues that then do nothing. These functions find them, for warnings.

namespace bobbin::conf {

/// What the lists of children and the switches for creation make of a path.
struct ListedQueue {
  bool parent = false;
  bool creates_by_legacy = false;
  bool creates_flexibly = false;
};

/// By path.
using ListedQueues = TextMap<ListedQueue>;

/// Null for a path that no parent lists.
const ListedQueue* find_listed(const ListedQueues& listed, std::string_view path);

/// Why the key has no queue to act on, whatever its value; empty if it has one.
std::string why_idle(const QueueKeyParts& parts, const ListedQueues& listed);

/// For a key that is not idle, once all are read: a warning if other keys keep its value from acting; otherwise empty.
std::string_view why_overruled(const QueueKeyParts& parts, const ListedQueues& listed, const SchedulerSpec& spec);

}  // namespace bobbin::conf

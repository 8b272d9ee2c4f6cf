#include "scheduler/model/scheduler_spec.h"

namespace bobbin {

const QueueSpec& SchedulerSpec::queue(std::string_view path) const {
  static const QueueSpec kNothingWritten;
  const auto found = queues.find(path);
  return found == queues.end() ? kNothingWritten : found->second;
}

int32_t SchedulerSpec::max_parallel_apps_of(std::string_view user) const {
  const auto found = user_max_parallel_apps.find(user);
  return found == user_max_parallel_apps.end() ? default_user_max_parallel_apps : found->second;
}

}  // namespace bobbin

#pragma once

#include <string_view>

#include "scheduler/model/result.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// Whether the queue takes one more application of this user: it is a running leaf, and under its maximum counts.
Result<void> check_admission(const State& state, QueueKey queue, std::string_view user);
/// Whether the cluster takes one more application.
Result<void> check_cluster_admission(const State& state);
/// Whether the queue may use every label that the application has asked for.
Result<void> check_label_access(const State& state, const Application& app, QueueKey queue);

}  // namespace bobbin::scheduler

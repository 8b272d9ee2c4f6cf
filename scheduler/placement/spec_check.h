#pragma once

#include <memory>

#include "scheduler/model/problem.h"
#include "scheduler/model/scheduler_spec.h"

namespace bobbin::scheduler {

/// What a start would refuse: the faults of the queue tree or, if it has none, those of the mapping rules.
Problems check_spec(std::shared_ptr<const SchedulerSpec> spec);

}  // namespace bobbin::scheduler

#pragma once

#include "conf/properties/reader.h"
#include "scheduler/model/scheduler_spec.h"

namespace bobbin::conf {

/// Fills `spec.queues`, in one pass over the keys. The scheduler-wide settings must have been read.
void read_queues(Reader& reader, SchedulerSpec& spec);

}  // namespace bobbin::conf

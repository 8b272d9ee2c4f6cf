#pragma once

#include "conf/properties/reader.h"
#include "conf/site/resource_spec.h"
#include "scheduler/model/scheduler_spec.h"

namespace bobbin::conf {

/// Reads the queues and every other setting of the scheduler but its placement rules. A value that cannot be read is
/// reported and left out, so the result can always be given to `scheduler::check_queues`, which has the rules that span
/// several queues. Keys under yarn.scheduler.capacity. that mean nothing here stay unread.
SchedulerSpec read_scheduler_spec(Reader& reader, const ResourceSpec& resources);

}  // namespace bobbin::conf

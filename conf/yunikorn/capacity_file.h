#pragma once

#include <string>

#include "conf/yunikorn/config.h"
#include "conf/yunikorn/findings.h"

namespace bobbin::yunikorn {

/// The text of a capacity-scheduler.xml that does what the partition says, and lifts Hadoop's default limits.
std::string write_capacity_file(const Partition& partition, Findings& findings);

}  // namespace bobbin::yunikorn

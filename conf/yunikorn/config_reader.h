#pragma once

#include "conf/yunikorn/config.h"
#include "conf/yunikorn/yaml.h"

namespace bobbin::yunikorn {

/// The partition `default`, or else the first. Warns of all that it leaves out.
Partition read_partition(const YamlEntry& config, Findings& findings);

}  // namespace bobbin::yunikorn

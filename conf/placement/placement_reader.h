#pragma once

#include "conf/files/files.h"
#include "conf/properties/reader.h"
#include "scheduler/model/placement_spec.h"

namespace bobbin::conf {

/// Reads the mapping rules in whichever format is chosen. Whether their queues exist is checked against the tree later.
PlacementSpec read_placement_spec(Reader& reader, const Files& files);

}  // namespace bobbin::conf

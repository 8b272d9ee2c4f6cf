#pragma once

#include <string>
#include <vector>

#include "rm/core/cluster.h"

namespace bobbin::core {

/// Holds the life cycles' records against each other and the scheduler's, after its own audit. Returns what does not
/// add up. For a settled cluster.
std::vector<std::string> audit(const Cluster& cluster);

}  // namespace bobbin::core

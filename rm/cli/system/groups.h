#pragma once

#include <string>
#include <vector>

namespace bobbin::cli {

/// What `id -Gn` says: the primary group first, and none for an unknown user. It may block.
std::vector<std::string> system_groups(const std::string& user);

}  // namespace bobbin::cli

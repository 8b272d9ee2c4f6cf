#pragma once

#include <string>
#include <string_view>

#include "scheduler/model/result.h"

namespace bobbin::cli {

// The documents of /ws/v1/bobbin as tables for a terminal.

/// The tree in one partition, with the amounts of one resource type.
Result<std::string> queues_table(std::string_view json, std::string_view partition, std::string_view resource);
Result<std::string> apps_table(std::string_view json);

}  // namespace bobbin::cli

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rm/sim/scenario/step.h"

namespace bobbin::sim {

// REST replies as scenarios hold them. Text that is not JSON throws a `Fault`.

/// On one line, with its arrays sorted and with only the type of whatever varies from run to run.
std::string mask_json(std::string_view json);

/// Where a reply falls short of the recorded one, if it does. It may have more fields, not fewer.
std::optional<std::string> json_difference(std::string_view expected, std::string_view actual);

/// The chosen fields of the scheduler view: a line for each queue below the root that has a row for the partition.
Lines queue_table(std::string_view scheduler_view, std::string_view partition, const std::vector<std::string>& fields);

}  // namespace bobbin::sim

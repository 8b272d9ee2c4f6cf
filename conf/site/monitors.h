#pragma once

#include <optional>

#include "conf/properties/reader.h"
#include "scheduler/model/time.h"

namespace bobbin::conf {

/// Refuses monitor policies that Bobbin does not have, and accepts the settings of those that are off.
void check_monitor_policies(Reader& reader);

/// The interval of the auto-refresh policy, if that is on.
std::optional<Duration> read_auto_refresh(Reader& reader);

}  // namespace bobbin::conf

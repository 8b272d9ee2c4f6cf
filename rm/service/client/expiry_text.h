#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "scheduler/model/time.h"

namespace bobbin::service {

/// "2030-01-31T12:00:00.000+0000". Any thread may call it.
std::string format_expiry(Time expiry);
/// The same form, with any offset from UTC.
std::optional<Time> parse_expiry(std::string_view text);

}  // namespace bobbin::service

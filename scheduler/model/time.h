#pragma once

#include <chrono>

namespace bobbin {

using Duration = std::chrono::milliseconds;
/// Milliseconds since 1970. The core never reads a clock: callers pass the time in.
using Time = std::chrono::sys_time<Duration>;

}  // namespace bobbin

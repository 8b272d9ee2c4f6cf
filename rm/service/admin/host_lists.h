#pragma once

#include <optional>

#include "rm/service/context.h"

namespace bobbin::service {

/// Holds every node against the include and exclude lists in force. Those that may not stay leave: at once, or with a
/// `graceful_timeout` once their work has ended. Draining nodes that may stay come back.
void enforce_host_lists(Context& context, std::optional<Duration> graceful_timeout);
/// Stops waiting for the work of draining nodes.
void end_draining(Context& context);

}  // namespace bobbin::service

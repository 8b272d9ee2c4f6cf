#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rm/sim/cluster/application.h"
#include "rm/sim/scenario/step.h"

namespace bobbin::sim {

// The server's reports and refusals, as a scenario's answers word them.

std::string application_line(const Application& application, const ResourceTypes& types);
/// The application's state, and how many containers it has on each node or in all.
std::string holdings_line(const Application& application, bool by_node);
std::string queue_line(const std::optional<service::QueueReport>& queue);
Lines rights_lines(const std::vector<service::QueueRights>& rights);
/// Names the exception that a stock client would see.
std::string refusal_line(ErrorCode code);

std::string two_decimals(double number);

}  // namespace bobbin::sim

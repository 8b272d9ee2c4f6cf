#pragma once

#include <string>

#include "rm/core/applications/submission.h"
#include "webapp/format/body.h"

namespace bobbin::webapp {

/// From `am-container-spec`.
core::LaunchContext read_launch_context(const Fields& spec);
/// From `log-aggregation-context`, in the encoding that `core::Submission` keeps.
std::string read_log_context(const Fields& context);

}  // namespace bobbin::webapp

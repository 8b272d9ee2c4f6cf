#pragma once

#include "rm/service/context.h"

namespace bobbin::service {

ApplicationReport report_application(const Context& context, const Caller& caller, const core::Application& application,
                                     Time now);
AttemptReport report_attempt(const Context& context, const core::Application& application,
                             const core::Attempt& attempt);

}  // namespace bobbin::service

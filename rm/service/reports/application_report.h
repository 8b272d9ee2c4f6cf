#pragma once

#include "rm/service/context.h"
#include "scheduler/report/waits.h"

namespace bobbin::service {

/// The reports of one listing share `surveys`.
ApplicationReport report_application(const Context& context, const Caller& caller, const core::Application& application,
                                     Time now, scheduler::NodeSurveys& surveys);
AttemptReport report_attempt(const Context& context, const core::Application& application,
                             const core::Attempt& attempt);

}  // namespace bobbin::service

#pragma once

#include "rm/service/reports/report_types.h"
#include "webapp/format/writer.h"

namespace bobbin::webapp {

/// The fields of the one kind of timeout that there is, an application's lifetime.
void write_lifetime(Writer& out, const service::ApplicationReport& report);

}  // namespace bobbin::webapp

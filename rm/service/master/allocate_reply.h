#pragma once

#include "rm/service/context.h"

namespace bobbin::service {

/// Replaces the session's reply with all that the master has yet to hear. The call that this answers proves that the
/// last reply arrived.
void write_reply(Context& context, core::AppHandle handle, const MasterCaller& caller, MasterSession& session,
                 Time now);

}  // namespace bobbin::service

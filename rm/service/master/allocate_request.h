#pragma once

#include <vector>

#include "rm/service/context.h"

namespace bobbin::service {

/// Checks a running master's request whole, and then acts on it. An update that cannot be made fails alone, into
/// `update_errors`.
Result<void> take_request(Context& context, core::AppHandle handle, const AllocateRequest& request,
                          std::vector<UpdateError>& update_errors, Time now);

}  // namespace bobbin::service

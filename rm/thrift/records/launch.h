#pragma once

#include "bobbin_types.h"
#include "rm/service/seams.h"
#include "scheduler/model/resource_types.h"

namespace bobbin::thrift {

core::LaunchContext read_launch_context(const idl::LaunchContext& context);
/// In plain fields, whichever protocol the application was submitted through.
idl::MasterLaunch to_idl(const service::MasterLaunch& launch, const ResourceTypes& types);

}  // namespace bobbin::thrift

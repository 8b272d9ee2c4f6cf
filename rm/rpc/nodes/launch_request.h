#pragma once

#include <string>

#include "rm/service/seams.h"

namespace bobbin::rpc {

/// A StartContainersRequestProto for the master. Fails if the submitted credentials cannot be read.
Result<std::string> encode_start(const service::MasterLaunch& launch);

/// A StopContainersRequestProto.
std::string encode_stop(const ContainerId& id);

}  // namespace bobbin::rpc

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "rm/core/states.h"
#include "scheduler/model/ids.h"

namespace bobbin::core {

/// Who or what ended a container.
enum class EndCause : uint8_t {
  kExited,
  kReleased,
  kPreempted,
  kNeverStarted,
  kVanished,
  kNodeRemoved,
  kApplicationEnded,
};

/// How a container ended.
struct ContainerExit {
  ContainerId id;
  int32_t status = exit_status::kUnknown;
  EndCause cause = EndCause::kExited;
  /// What the node said, if it exited there.
  std::string node_diagnostics;

  /// The node's words, or ours for the cause.
  std::string_view diagnostics() const;
};

}  // namespace bobbin::core

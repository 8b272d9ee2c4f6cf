#include "rm/core/containers/container_exit.h"

namespace bobbin::core {

std::string_view ContainerExit::diagnostics() const {
  switch (cause) {
    case EndCause::kExited:
      break;
    case EndCause::kReleased:
      return "The application released the container.";
    case EndCause::kPreempted:
      return "The scheduler preempted the container.";
    case EndCause::kNeverStarted:
      return "The container expired: it was not started in time.";
    case EndCause::kVanished:
      return "The container's node stopped reporting it.";
    case EndCause::kNodeRemoved:
      return "The container's node was lost, became unhealthy or left the cluster.";
    case EndCause::kApplicationEnded:
      return "The container's application attempt ended.";
  }
  return node_diagnostics;
}

}  // namespace bobbin::core

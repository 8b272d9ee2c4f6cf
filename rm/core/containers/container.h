#pragma once

#include <cstdint>
#include <optional>

#include "rm/core/handles.h"
#include "scheduler/model/resource.h"

namespace bobbin::core {

enum class ContainerState : uint8_t {
  kGone,
  /// Its master has not heard of it yet.
  kAllocated,
  kAcquired,
  kRunning,
  /// Nobody holds it any more, but it takes room until its node reports that it has exited.
  kStopping,
};

/// What the scheduler's record of a container lacks.
struct Container {
  ContainerState state = ContainerState::kGone;
  /// Its master's next reply warns of its preemption.
  bool warned = false;
  /// It has an entry in `Cluster::resizes`.
  bool resized = false;
  int32_t version = 0;
  /// Good until it is stopping.
  AppHandle application;
  NodeHandle node;
};

enum class ResizeKind : uint8_t { kIncrease, kDecrease };

/// A container that has been asked to change its size.
struct Resize {
  /// What the application's usage counts it as.
  Resource metered;
  /// What its node is known to give it, and what it falls back to if an increase goes unused.
  Resource confirmed;
  /// A change that its master has yet to hear of.
  std::optional<ResizeKind> untold;
};

}  // namespace bobbin::core

#pragma once

#include <cstdint>

#include "scheduler/model/ids.h"
#include "scheduler/model/keys.h"
#include "scheduler/model/resource.h"
#include "scheduler/model/time.h"
#include "scheduler/state/request.h"

namespace bobbin::scheduler {

/// A container is held by its application and takes room on its node. These end apart: the room of a launched
/// container that was released is free only once the node says that it has exited.
struct Container {
  ContainerId id;
  /// Good while `held`.
  AppKey app;
  /// Good while `on_node`.
  NodeKey node;
  Resource size;
  RequestKey request;
  /// The label that was asked for. It differs from the node's if the container borrows, or the node was relabelled.
  PartitionKey requested_partition;
  Time created;
  Locality locality = Locality::kAny;
  bool is_master = false;

  bool held = true;
  bool on_node = true;
  /// The master has been told of it.
  bool acquired = false;
  /// Its node has reported it running.
  bool launched = false;
  /// Preemption has chosen it, and it dies as soon as an underserved queue wants its room.
  bool killable = false;

  /// What its request said, to ask again if it is lost before the master hears of it.
  bool rack_relax = true;
  bool anywhere_relax = true;
  /// Its position in its application's list.
  uint32_t position = 0;
};

}  // namespace bobbin::scheduler

#pragma once

#include <cstdint>

#include "rm/core/nodes/node_address.h"
#include "rm/security/token.h"
#include "scheduler/model/ids.h"
#include "scheduler/model/resource.h"

namespace bobbin::service {

/// A container, with the token that starts or resizes it.
struct Grant {
  ContainerId id;
  core::NodeRef node;
  Resource size;
  int32_t priority = 0;
  int32_t version = 0;
  int64_t request_id = -1;
  security::Token token;
};

/// Lets a master talk to one node.
struct NodeToken {
  core::NodeRef node;
  security::Token token;
};

}  // namespace bobbin::service

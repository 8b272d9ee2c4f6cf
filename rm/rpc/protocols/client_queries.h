#pragma once

#include "rm/rpc/transport/protocol.h"
#include "rm/service/service.h"

namespace bobbin::rpc {

/// The client protocol's methods that change nothing.
void add_client_queries(Protocol& protocol, service::Service& service);

}  // namespace bobbin::rpc

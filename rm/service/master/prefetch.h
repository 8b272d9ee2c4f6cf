#pragma once

#include "rm/service/context.h"

namespace bobbin::service {

/// What an `allocate` call reads and changes of its own application, which need not exist.
void prefetch_allocate(const Context& context, const ApplicationId& id);
/// The containers and nodes that the reply is about to tell of.
void prefetch_reply(const core::Cluster& cluster, const core::Application& application, const AllocateReply& reply);

}  // namespace bobbin::service

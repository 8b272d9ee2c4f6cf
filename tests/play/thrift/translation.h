#pragma once

#include "bobbin_types.h"
#include "rm/service/service.h"

namespace bobbin::sim {

// The reverse of the server's translation, for the fields that the simulation uses.

idl::NodeRegistration request_for(const service::NodeRegistration& node, const ResourceTypes& types);
idl::Heartbeat request_for(const service::Heartbeat& beat);
idl::Submission request_for(const core::Submission& submission, const ResourceTypes& types);
idl::AllocateRequest request_for(const service::AllocateRequest& request, const ResourceTypes& types);

service::NodeRegistrationReply from_idl(const idl::NodeRegistrationReply& reply);
service::HeartbeatReply from_idl(const idl::HeartbeatReply& reply, const NodeId& node, const ResourceTypes& types);
service::ApplicationReport from_idl(const idl::ApplicationReport& report, const ResourceTypes& types);
service::AttemptReport from_idl(const idl::AttemptReport& attempt);
service::QueueReport from_idl(const idl::QueueReport& queue);
service::MasterRegistrationReply from_idl(const idl::MasterRegistrationReply& reply, const ResourceTypes& types);
service::AllocateReply from_idl(const idl::AllocateReply& reply, const ResourceTypes& types);

// Each throws a `Fault` if the reason is not one of that exception's.
Error from_idl(const idl::InvalidRequest& refusal);
Error from_idl(const idl::AccessDenied& refusal);
Error from_idl(const idl::NotFound& refusal);
Error from_idl(const idl::Refused& refusal);

}  // namespace bobbin::sim

#pragma once

#include "rm/proto/schema/common.pb.h"
#include "scheduler/model/ids.h"
#include "scheduler/model/resource_types.h"

namespace bobbin::proto {

// The model's types on the wire. Fields are written in the order of their numbers, as token identifiers need.

inline ApplicationId read(const ApplicationIdProto::In& in) { return {in.cluster_timestamp(), in.id()}; }
inline AttemptId read(const ApplicationAttemptIdProto::In& in) { return {read(in.application_id()), in.attempt_id()}; }
inline ContainerId read(const ContainerIdProto::In& in) { return {read(in.app_attempt_id()), in.id()}; }
NodeId read(const NodeIdProto::In& in);
/// As in Hadoop, a type that is not configured is ignored. An amount in a unit that is not known, or too large to
/// convert, is read as more than any node has.
Resource read(const ResourceProto::In& in, const ResourceTypes& types);

void write(const ApplicationIdProto::Out& out, const ApplicationId& id);
void write(const ApplicationAttemptIdProto::Out& out, const AttemptId& id);
void write(const ContainerIdProto::Out& out, const ContainerId& id);
void write(const NodeIdProto::Out& out, const NodeId& id);
void write(const ResourceProto::Out& out, const Resource& resource, const ResourceTypes& types);

}  // namespace bobbin::proto

#include "rm/proto/model.h"

namespace bobbin::proto {
namespace {

/// Memory and vcores have fields of their own. Hadoop repeats them in the list of types, but never reads them there.
constexpr std::size_t kFirstCustomType = 2;

}  // namespace

NodeId read(const NodeIdProto::In& in) { return {std::string(in.host()), in.port()}; }

Resource read(const ResourceProto::In& in, const ResourceTypes& types) {
  Resource resource(in.memory(), in.virtual_cores());
  if (types.size() == kFirstCustomType) return resource;
  for (const ResourceInformationProto::In& entry : in.resource_value_map()) {
    const auto type = types.find(entry.key());
    if (!type || *type < kFirstCustomType) continue;
    const std::string_view unit = types.list[*type].unit;
    resource[*type] = convert_unit(entry.value(), entry.has_units() ? entry.units() : unit, unit).value_or(kMaxAmount);
  }
  return resource;
}

void write(const ApplicationIdProto::Out& out, const ApplicationId& id) {
  out.id(id.sequence);
  out.cluster_timestamp(id.cluster_timestamp);
}

[[gnu::flatten]] void write(const ApplicationAttemptIdProto::Out& out, const AttemptId& id) {
  write(out.application_id(), id.application);
  out.attempt_id(id.number);
}

[[gnu::flatten]] void write(const ContainerIdProto::Out& out, const ContainerId& id) {
  write(out.app_attempt_id(), id.attempt);
  out.id(id.number);
}

void write(const NodeIdProto::Out& out, const NodeId& id) {
  out.host(id.host);
  out.port(id.port);
}

void write(const ResourceProto::Out& out, const Resource& resource, const ResourceTypes& types) {
  out.memory(resource.memory_mb());
  out.virtual_cores(static_cast<int32_t>(std::clamp<int64_t>(resource.vcores(), INT32_MIN, INT32_MAX)));
  for (std::size_t type = kFirstCustomType; type < types.size(); ++type) {
    const auto entry = out.resource_value_map();
    entry.key(types.list[type].name);
    entry.value(resource[type]);
    entry.units(types.list[type].unit);
    entry.type(ResourceTypesProto::COUNTABLE);
  }
}

}  // namespace bobbin::proto

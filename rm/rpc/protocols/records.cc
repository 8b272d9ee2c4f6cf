#include "rm/rpc/protocols/records.h"

#include "scheduler/model/text.h"

namespace bobbin::rpc {
namespace {

void write_utilization(const proto::ResourceUtilizationProto::Out& out, const core::Utilization& utilization) {
  out.pmem(utilization.physical_mb);
  out.vmem(utilization.virtual_mb);
  out.cpu(utilization.cpu);
}

}  // namespace

std::vector<std::string> read_texts(const proto::Repeated<std::string_view>& texts) {
  std::vector<std::string> copies;
  for (const std::string_view text : texts) copies.emplace_back(text);
  return copies;
}

std::optional<std::string> text_if(bool is_present, std::string_view text) {
  return is_present ? std::optional<std::string>(text) : std::nullopt;
}

void read_ask(const proto::ResourceRequestProto::In& in, const ResourceTypes& types, core::ResourceRequest& ask) {
  ask.priority = in.priority().priority();
  ask.request_id = in.allocation_request_id();
  ask.place = in.resource_name();
  ask.size = read(in.capability(), types);
  ask.count = in.num_containers();
  ask.relax_locality = in.relax_locality();
  ask.opportunistic = in.execution_type_request().execution_type() == proto::ExecutionTypeProto::OPPORTUNISTIC;
  if (in.has_node_label_expression()) {
    ask.label = trim(in.node_label_expression());
  } else {
    ask.label.reset();
  }
}

void write_token(const proto::TokenProto::Out& out, const security::Token& token) {
  out.identifier(token.identifier);
  out.password(token.password.view());
  out.kind(kind_name(token.kind));
  out.service(token.service);
}

void write_grant(const proto::ContainerProto::Out& out, const service::Grant& grant, const ResourceTypes& types) {
  write(out.id(), grant.id);
  write(out.node_id(), grant.node->id);
  out.node_http_address(grant.node->http);
  write(out.resource(), grant.size, types);
  out.priority().priority(grant.priority);
  write_token(out.container_token(), grant.token);
  out.allocation_request_id(grant.request_id);
  out.version(grant.version);
}

void write_resource_type(const proto::ResourceTypeInfoProto::Out& out, const ResourceType& type) {
  out.name(type.name);
  out.units(type.unit);
  out.type(proto::ResourceTypesProto::COUNTABLE);
}

void write_node_report(const proto::NodeReportProto::Out& out, const service::NodeReport& node,
                       const ResourceTypes& types) {
  write(out.node_id(), node.address->id);
  out.http_address(node.address->http);
  out.rack_name(node.address->rack);
  write(out.used(), node.used, types);
  write(out.capability(), node.total, types);
  out.num_containers(node.containers);
  out.node_state(same_number<proto::NodeStateProto>(node.state));
  out.health_report(node.health_report);
  out.last_health_report_time(millis(node.health_reported));
  if (!node.label.empty()) out.node_labels(node.label);
  write_utilization(out.containers_utilization(), node.containers_utilization);
  write_utilization(out.node_utilization(), node.node_utilization);
  if (node.decommission_timeout_seconds) out.decommissioning_timeout(*node.decommission_timeout_seconds);
  if (node.update) out.node_update_type(same_number<proto::NodeUpdateTypeProto>(*node.update));
}

}  // namespace bobbin::rpc

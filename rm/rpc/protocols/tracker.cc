#include "rm/proto/schema/tracker.pb.h"
#include "rm/rpc/protocols/methods.h"
#include "rm/rpc/protocols/protocols.h"
#include "rm/rpc/protocols/records.h"

namespace bobbin::rpc {
namespace {

core::Utilization read_utilization(const proto::ResourceUtilizationProto::In& in) {
  return {in.pmem(), in.vmem(), in.cpu()};
}

void read_health(const proto::NodeStatusProto::In& status, service::NodeHealth& health) {
  const auto in = status.node_health_status();
  // An older NodeManager's registration says nothing of health.
  health.healthy = !status.has_node_health_status() || in.is_node_healthy();
  health.report = in.health_report();
  health.reported = Time(Duration(in.last_health_report_time()));
}

/// The parts that a registration and a heartbeat have in common.
void read_node_extras(const auto& in, auto& report) {
  report.labels.reset();
  if (in.has_node_labels()) {
    read_each(in.node_labels().node_labels(), report.labels.emplace(),
              [](const auto& label, std::string& name) { name = label.name(); });
  }
  read_each(in.log_aggregation_reports_for_apps(), report.log_aggregation, [](const auto& entry, auto& progress) {
    progress = {read(entry.application_id()), same_number<core::LogAggregation>(entry.log_aggregation_status())};
  });
  report.has_attributes = !in.node_attributes().node_attributes().empty();
}

void write_key(const proto::MasterKeyProto::Out& out, const security::MasterKey& key) {
  out.key_id(key.id());
  out.bytes(key.bytes());
}

/// The parts that the replies to a registration and to a heartbeat have in common.
void write_node_orders(const auto& out, const auto& reply, const ResourceTypes& types) {
  out.node_action(same_number<proto::NodeActionProto>(reply.action));
  if (!reply.diagnostics.empty()) out.diagnostics_message(reply.diagnostics);
  if (reply.container_key) write_key(out.container_token_master_key(), *reply.container_key);
  if (reply.node_key) write_key(out.nm_token_master_key(), *reply.node_key);
  if (reply.labels_accepted) out.are_node_labels_accepted_by_rm(true);
  if (reply.size) write(out.resource(), *reply.size, types);
}

service::NodeRegistration read_node_registration(const proto::RegisterNodeManagerRequestProto::In& in,
                                                 const ResourceTypes& types) {
  service::NodeRegistration node;
  node.id = read(in.node_id());
  node.http_port = in.http_port();
  node.size = read(in.resource(), types);
  if (in.has_physical_resource()) node.physical_size = read(in.physical_resource(), types);
  node.version = in.nm_version();
  read_health(in.node_status(), node.health);
  for (const auto& status : in.container_statuses()) {
    const ContainerId id = read(status.container_id());
    if (status.container_state() == proto::ContainerStateProto::C_COMPLETE) {
      node.completed.push_back(
          {id, status.container_exit_status(), core::EndCause::kExited, std::string(status.diagnostics())});
    } else {
      node.running.push_back(id);
      node.facts[id] = {.size = read(status.resource(), types),
                        .priority = status.priority().priority(),
                        .request_id = status.allocation_request_id(),
                        .version = status.version(),
                        .created = Time(Duration(status.creation_time())),
                        .label = std::string(status.node_label_expression())};
    }
  }
  for (const auto& application : in.running_applications()) node.applications.push_back(read(application));
  read_node_extras(in, node);
  return node;
}

void register_node(service::Service& service, const Request& request, const Call& call) {
  const ResourceTypes& types = service.resource_types();
  service.tracker().register_node(read_node_registration(request.as<proto::RegisterNodeManagerRequestProto>(), types),
                                  [call, &types](const service::NodeRegistrationReply& reply) {
                                    call.reply<proto::RegisterNodeManagerResponseProto>([&](const auto& out) {
                                      write_node_orders(out, reply, types);
                                      out.rm_identifier(reply.rm_identifier);
                                      out.rm_version(reply.rm_version);
                                    });
                                  });
}

/// Every heartbeat lists all of its node's containers, so this is the decoder's innermost loop.
[[gnu::flatten]] void read_container_statuses(const proto::NodeStatusProto::In& in, service::Heartbeat& beat) {
  beat.running.clear();
  std::size_t ended = 0;
  for (const auto& status : in.containers_statuses()) {
    const ContainerId id = read(status.container_id());
    if (status.state() != proto::ContainerStateProto::C_COMPLETE) {
      beat.running.emplace_back() = id;  // `push_back` would take it through the stack.
      continue;
    }
    if (ended == beat.completed.size()) beat.completed.emplace_back();
    core::ContainerExit& exit = beat.completed[ended++];
    exit.id = id;
    exit.status = status.exit_status();
    exit.node_diagnostics = status.diagnostics();
  }
  beat.completed.resize(ended);
}

std::optional<int32_t> read_key_id(const proto::MasterKeyProto::In& in) {
  return in.has_key_id() ? std::optional(in.key_id()) : std::nullopt;
}

void read_heartbeat(const proto::NodeHeartbeatRequestProto::In& in, const ResourceTypes& types,
                    service::Heartbeat& beat) {
  const auto status = in.node_status();
  const auto node = status.node_id();
  beat.id.host = node.host();
  beat.id.port = node.port();
  beat.response_id = status.response_id();
  read_health(status, beat.health);
  read_container_statuses(status, beat);
  read_each(status.increased_containers(), beat.increased, [&](const auto& container, auto& resized) {
    resized = {read(container.id()), read(container.resource(), types)};
  });
  beat.container_key_id = read_key_id(in.last_known_container_token_master_key());
  beat.node_key_id = read_key_id(in.last_known_nm_token_master_key());
  beat.node_utilization = read_utilization(status.node_utilization());
  beat.containers_utilization = read_utilization(status.containers_utilization());
  read_node_extras(in, beat);
}

void write_heartbeat_reply(const proto::NodeHeartbeatResponseProto::Out& out, const service::HeartbeatReply& reply,
                           const ResourceTypes& types) {
  out.response_id(reply.response_id);
  out.next_heartbeat_interval(reply.next_interval.count());
  write_node_orders(out, reply, types);
  for (const ContainerId& id : reply.containers_to_kill) write(out.containers_to_cleanup(), id);
  for (const ContainerId& id : reply.containers_to_forget) write(out.containers_to_be_removed_from_nm(), id);
  for (const ApplicationId& id : reply.applications_to_clean) write(out.applications_to_cleanup(), id);
  for (const service::Grant& grant : reply.containers_to_update) write_grant(out.containers_to_update(), grant, types);
  for (const service::ContainerSignal& signal : reply.signals) {
    const auto entry = out.containers_to_signal();
    write(entry.container_id(), signal.id);
    entry.command(same_number<proto::SignalContainerCommandProto>(signal.signal));
  }
}

void heartbeat(service::Service& service, const Request& request, const Call& call, service::Heartbeat& beat) {
  const ResourceTypes& types = service.resource_types();
  read_heartbeat(request.as<proto::NodeHeartbeatRequestProto>(), types, beat);
  const service::HeartbeatReply& reply = service.tracker().heartbeat(beat);
  call.reply<proto::NodeHeartbeatResponseProto>([&](const auto& out) { write_heartbeat_reply(out, reply, types); });
}

void unregister_node(service::Service& service, const Request& request, const Call& call) {
  service.tracker().unregister_node(read(request.as<proto::UnRegisterNodeManagerRequestProto>().node_id()));
  call.reply();
}

}  // namespace

Protocol tracker_protocol(service::Service& service, service::LatencyHistogram& heartbeat_latency) {
  Protocol protocol{"org.apache.hadoop.yarn.server.api.ResourceTrackerPB",
                    {hot_method("nodeHeartbeat", service, heartbeat_latency, heartbeat)}};
  add_methods(protocol, service, {{"registerNodeManager", register_node}, {"unRegisterNodeManager", unregister_node}});
  return protocol;
}

}  // namespace bobbin::rpc

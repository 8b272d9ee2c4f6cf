#include "rm/rpc/protocols/client_queries.h"

#include <map>
#include <set>

#include "rm/proto/schema/client.pb.h"
#include "rm/rpc/protocols/methods.h"
#include "rm/rpc/protocols/records.h"
#include "rm/rpc/protocols/reports.h"

namespace bobbin::rpc {
namespace {

void get_application(service::Service& service, const Request& request, const Call& call) {
  const auto in = request.as<proto::GetApplicationReportRequestProto>();
  call.reply<proto::GetApplicationReportResponseProto>(
      service.reports().application(request.caller, read(in.application_id())),
      [&](const auto& out, const auto& report) {
        write_application(out.application_report(), report, service.resource_types());
      });
}

service::ApplicationFilter read_filter(const proto::GetApplicationsRequestProto::In& in) {
  service::ApplicationFilter filter;
  for (const auto state : in.application_states()) filter.states.push_back(same_number<core::AppState>(state));
  filter.users = read_texts(in.users());
  filter.queues = read_texts(in.queues());
  filter.types = read_texts(in.application_types());
  filter.tags = read_texts(in.application_tags());
  filter.name = text_if(in.has_name(), in.name());
  if (in.has_start_begin()) filter.started.from = Time(Duration(in.start_begin()));
  if (in.has_start_end()) filter.started.to = Time(Duration(in.start_end()));
  if (in.has_finish_begin()) filter.finished.from = Time(Duration(in.finish_begin()));
  if (in.has_finish_end()) filter.finished.to = Time(Duration(in.finish_end()));
  filter.scope = same_number<service::ApplicationFilter::Scope>(in.scope());
  if (in.has_limit()) filter.limit = in.limit();
  return filter;
}

void get_applications(service::Service& service, const Request& request, const Call& call) {
  const auto reports =
      service.reports().applications(request.caller, read_filter(request.as<proto::GetApplicationsRequestProto>()));
  call.reply<proto::GetApplicationsResponseProto>([&](const auto& out) {
    for (const auto& report : reports) write_application(out.applications(), report, service.resource_types());
  });
}

void get_attempt(service::Service& service, const Request& request, const Call& call) {
  const auto in = request.as<proto::GetApplicationAttemptReportRequestProto>();
  call.reply<proto::GetApplicationAttemptReportResponseProto>(
      service.reports().attempt(request.caller, read(in.application_attempt_id())),
      [](const auto& out, const auto& report) { write_attempt(out.application_attempt_report(), report); });
}

void get_attempts(service::Service& service, const Request& request, const Call& call) {
  const auto in = request.as<proto::GetApplicationAttemptsRequestProto>();
  call.reply<proto::GetApplicationAttemptsResponseProto>(
      service.reports().attempts(request.caller, read(in.application_id())), [](const auto& out, const auto& reports) {
        for (const auto& report : reports) write_attempt(out.application_attempts(), report);
      });
}

void get_container(service::Service& service, const Request& request, const Call& call) {
  const auto in = request.as<proto::GetContainerReportRequestProto>();
  call.reply<proto::GetContainerReportResponseProto>(
      service.reports().container(request.caller, read(in.container_id())), [&](const auto& out, const auto& report) {
        write_container(out.container_report(), report, service.resource_types());
      });
}

void get_containers(service::Service& service, const Request& request, const Call& call) {
  const auto in = request.as<proto::GetContainersRequestProto>();
  call.reply<proto::GetContainersResponseProto>(
      service.reports().containers(request.caller, read(in.application_attempt_id())),
      [&](const auto& out, const auto& reports) {
        for (const auto& report : reports) write_container(out.containers(), report, service.resource_types());
      });
}

void get_cluster_metrics(service::Service& service, const Request&, const Call& call) {
  using enum core::NodeState;
  const core::NodeCounters nodes = service.reports().node_counters();
  call.reply<proto::GetClusterMetricsResponseProto>([&](const auto& response) {
    const auto out = response.cluster_metrics();
    out.num_node_managers(nodes.registered());
    out.num_active_nms(nodes[kRunning]);
    out.num_unhealthy_nms(nodes[kUnhealthy]);
    out.num_decommissioning_nms(nodes[kDecommissioning]);
    out.num_decommissioned_nms(nodes[kDecommissioned]);
    out.num_lost_nms(nodes[kLost]);
    out.num_rebooted_nms(nodes[kRebooted]);
    out.num_shutdown_nms(nodes[kShutdown]);
  });
}

void get_nodes(service::Service& service, const Request& request, const Call& call) {
  std::vector<core::NodeState> states;
  for (const auto state : request.as<proto::GetClusterNodesRequestProto>().node_states()) {
    states.push_back(same_number<core::NodeState>(state));
  }
  const auto nodes = service.reports().nodes(states);
  call.reply<proto::GetClusterNodesResponseProto>([&](const auto& out) {
    for (const auto& node : nodes) write_node_report(out.node_reports(), node, service.resource_types());
  });
}

void get_queue(service::Service& service, const Request& request, const Call& call) {
  const auto in = request.as<proto::GetQueueInfoRequestProto>();
  const auto queue = service.reports().queue(request.caller, {std::string(in.queue_name()), in.include_applications(),
                                                              in.include_child_queues(), in.recursive()});
  // Clients rely on an unknown queue giving an empty reply, not an error.
  call.reply<proto::GetQueueInfoResponseProto>([&](const auto& out) {
    if (queue) write_queue(out.queue_info(), *queue, service.resource_types());
  });
}

void get_queue_rights(service::Service& service, const Request& request, const Call& call) {
  const auto all = service.reports().queue_rights(request.caller);
  call.reply<proto::GetQueueUserAclsInfoResponseProto>([&](const auto& out) {
    for (const service::QueueRights& rights : all) {
      const auto entry = out.queue_user_acls();
      entry.queue_name(rights.queue);
      if (rights.submit) entry.user_acls(proto::QueueACLProto::QACL_SUBMIT_APPLICATIONS);
      if (rights.administer) entry.user_acls(proto::QueueACLProto::QACL_ADMINISTER_QUEUE);
    }
  });
}

void get_labels(service::Service& service, const Request&, const Call& call) {
  call.reply<proto::GetClusterNodeLabelsResponseProto>([&](const auto& out) {
    for (const service::Label& label : service.reports().labels()) {
      out.deprecated_node_labels(label.name);
      const auto entry = out.node_labels();
      entry.name(label.name);
      entry.is_exclusive(label.exclusive);
    }
  });
}

void get_labels_by_node(service::Service& service, const Request&, const Call& call) {
  call.reply<proto::GetNodesToLabelsResponseProto>([&](const auto& out) {
    for (const service::NodeLabel& labelled : service.reports().node_labels()) {
      const auto entry = out.node_to_labels();
      write(entry.node_id(), labelled.node);
      entry.node_labels(labelled.label.name);
    }
  });
}

void get_nodes_by_label(service::Service& service, const Request& request, const Call& call) {
  std::set<std::string_view> wanted;
  for (const auto name : request.as<proto::GetLabelsToNodesRequestProto>().node_labels()) wanted.insert(name);
  std::map<std::string, std::vector<NodeId>> nodes;
  for (const service::NodeLabel& labelled : service.reports().node_labels()) {
    if (wanted.empty() || wanted.contains(labelled.label.name)) nodes[labelled.label.name].push_back(labelled.node);
  }
  call.reply<proto::GetLabelsToNodesResponseProto>([&](const auto& out) {
    for (const auto& [label, ids] : nodes) {
      const auto entry = out.labels_to_nodes();
      entry.node_labels(label);
      for (const NodeId& id : ids) write(entry.node_id(), id);
    }
  });
}

void get_resource_types(service::Service& service, const Request&, const Call& call) {
  call.reply<proto::GetAllResourceTypeInfoResponseProto>([&](const auto& out) {
    for (const ResourceType& type : service.resource_types().list) write_resource_type(out.resource_type_info(), type);
  });
}

/// No node can be given an attribute, so every list of them is empty.
void get_attributes(service::Service&, const Request&, const Call& call) { call.reply(); }

}  // namespace

void add_client_queries(Protocol& protocol, service::Service& service) {
  add_methods(protocol, service,
              {
                  {"getApplicationReport", get_application},
                  {"getApplications", get_applications},
                  {"getApplicationAttemptReport", get_attempt},
                  {"getApplicationAttempts", get_attempts},
                  {"getContainerReport", get_container},
                  {"getContainers", get_containers},
                  {"getClusterMetrics", get_cluster_metrics},
                  {"getClusterNodes", get_nodes},
                  {"getQueueInfo", get_queue},
                  {"getQueueUserAcls", get_queue_rights},
                  {"getClusterNodeLabels", get_labels},
                  {"getNodeToLabels", get_labels_by_node},
                  {"getLabelsToNodes", get_nodes_by_label},
                  {"getResourceTypeInfo", get_resource_types},
                  {"getClusterNodeAttributes", get_attributes},
                  {"getAttributesToNodes", get_attributes},
                  {"getNodesToAttributes", get_attributes},
              });
}

}  // namespace bobbin::rpc

#include "rm/thrift/records/reports.h"

#include "rm/thrift/records/common.h"

namespace bobbin::thrift {
namespace {

void add_private_fields(idl::ApplicationReport& out, const service::ApplicationReport& report,
                        const ResourceTypes& types) {
  if (report.attempt > 0) out.__set_attempt(to_string(AttemptId{report.submission->id, report.attempt}));
  out.diagnostics = report.diagnostics;
  out.progress = report.progress;
  out.tracking_url = report.tracking_url;
  out.master_host = report.host;
  out.master_port = report.rpc_port;
  out.resource_seconds = to_idl(report.usage.totals.resource_seconds, types);
  if (report.master_token) out.__set_secret(secret_of(*report.master_token));
  out.__isset.usage = report.usage.live;
  out.usage.containers = report.usage.containers;
  out.usage.used = to_idl(report.usage.used, types);
  out.usage.reserved_containers = report.usage.reserved_containers;
  out.usage.reserved = to_idl(report.usage.reserved, types);
}

idl::QueuePartition partition_to_idl(const service::QueueReport::Partition& partition, const ResourceTypes& types) {
  idl::QueuePartition out;
  out.label = partition.label;
  out.capacity = partition.capacity;
  out.maximum_capacity = partition.maximum_capacity;
  out.absolute_capacity = partition.absolute_capacity;
  out.absolute_maximum_capacity = partition.absolute_maximum_capacity;
  out.guaranteed = to_idl(partition.effective_minimum, types);
  out.maximum = to_idl(partition.effective_maximum, types);
  return out;
}

}  // namespace

idl::NodeReport to_idl(const service::NodeReport& node, const ResourceTypes& types) {
  idl::NodeReport out;
  out.id = node.address->text;
  out.kind = same_number<idl::NodeKind::type>(node.address->kind);
  out.state = same_number<idl::NodeState::type>(node.state);
  out.rack = node.address->rack;
  out.http_address = node.address->http;
  out.label = node.label;
  out.total = to_idl(node.total, types);
  out.used = to_idl(node.used, types);
  out.containers = node.containers;
  out.version = node.version;
  out.health_report = node.health_report;
  out.health_reported = to_idl(node.health_reported);
  out.node_utilization = to_idl(node.node_utilization);
  out.containers_utilization = to_idl(node.containers_utilization);
  return out;
}

idl::ApplicationReport to_idl(const service::ApplicationReport& report, const ResourceTypes& types) {
  const core::Submission& submission = *report.submission;
  idl::ApplicationReport out;
  out.id = to_string(submission.id);
  out.user = submission.user;
  out.name = submission.name;
  out.application_type = submission.type;
  out.tags = submission.tags;
  out.queue = report.queue;
  out.priority = report.priority;
  if (submission.label) out.__set_label(*submission.label);
  out.unmanaged = submission.unmanaged;
  out.state = same_number<idl::ApplicationState::type>(report.state);
  out.final_status = same_number<idl::FinalStatus::type>(report.final_status);
  out.submitted = to_idl(report.started);
  out.launched = to_idl(report.launched);
  out.finished = to_idl(report.finished);
  if (report.expiry) out.__set_expiry(to_idl(*report.expiry));
  out.viewable = report.viewable;
  if (report.viewable) add_private_fields(out, report, types);
  return out;
}

idl::AttemptReport to_idl(const service::AttemptReport& attempt) {
  idl::AttemptReport out;
  out.id = to_string(attempt.id);
  out.state = same_number<idl::AttemptState::type>(attempt.state);
  out.diagnostics = attempt.diagnostics;
  out.started = to_idl(attempt.started);
  out.finished = to_idl(attempt.finished);
  out.tracking_url = attempt.tracking_url;
  if (attempt.master_container) out.__set_master_container(to_string(*attempt.master_container));
  if (attempt.master_node) out.__set_master_node(attempt.master_node->text);
  out.blacklist = attempt.blacklist;
  return out;
}

idl::ContainerReport to_idl(const service::ContainerReport& container, const ResourceTypes& types) {
  idl::ContainerReport out;
  out.id = to_string(container.id);
  out.node = container.node->text;
  out.size = to_idl(container.size, types);
  out.priority = container.priority;
  out.created = to_idl(container.created);
  out.log_url = container.log_url;
  return out;
}

idl::QueueReport to_idl(const service::QueueReport& queue, const ResourceTypes& types) {
  idl::QueueReport out;
  out.name = queue.name;
  out.path = queue.path;
  out.state = same_number<idl::QueueState::type>(queue.state);
  out.capacity = queue.capacity;
  out.maximum_capacity = queue.maximum_capacity;
  out.used_capacity = queue.current_capacity;
  if (queue.weight >= 0) out.__set_weight(queue.weight);
  out.accessible_labels = queue.accessible_labels;
  if (queue.default_label) out.__set_default_label(*queue.default_label);
  out.preemptable = !queue.preemption_disabled;
  out.used = to_idl(queue.statistics.allocated, types);
  out.pending = to_idl(queue.statistics.pending, types);
  out.reserved = to_idl(queue.statistics.reserved, types);
  out.pending_applications = queue.statistics.applications.pending;
  out.running_applications = queue.statistics.applications.running;
  for (const auto& partition : queue.partitions) out.partitions.push_back(partition_to_idl(partition, types));
  for (const auto& child : queue.children) out.children.push_back(child.path);
  for (const auto& application : queue.applications) out.applications.push_back(to_string(application.submission->id));
  return out;
}

idl::QuotaUsage to_idl(const scheduler::QuotaUsage& usage, const ResourceTypes& types) {
  idl::QuotaUsage out;
  out.kind = usage.kind == QuotaKind::kUser ? idl::QuotaKind::USER : idl::QuotaKind::GROUP;
  out.name = usage.holder;
  out.wildcard = usage.by_wildcard;
  out.used = to_idl(usage.used, types);
  for (std::size_t type = 0; usage.quota.max_resources && type < types.size(); ++type) {
    if (const int64_t most = (*usage.quota.max_resources)[type]; most < kMaxAmount)
      out.maximum[types.list[type].name] = most;
  }
  out.running_applications = usage.running_apps;
  out.waiting_applications = usage.waiting_apps;
  if (usage.quota.max_applications > 0) out.__set_maximum_applications(*usage.quota.max_applications);
  return out;
}

}  // namespace bobbin::thrift

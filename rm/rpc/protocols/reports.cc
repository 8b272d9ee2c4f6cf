#include "rm/rpc/protocols/reports.h"

#include "rm/rpc/protocols/records.h"
#include "rm/service/client/client_service.h"
#include "scheduler/model/text.h"

namespace bobbin::rpc {
namespace {

std::string_view shown_label(const std::optional<std::string>& label) {
  if (!label) return "<Not set>";
  return trim(*label).empty() ? "<DEFAULT_PARTITION>" : std::string_view(*label);
}

void write_named_amount(const proto::StringLongMapProto::Out& out, std::string_view name, int64_t amount) {
  out.key(name);
  out.value(amount);
}

/// What Hadoop reports of an application that has no live attempt, or that the caller may not view.
service::ApplicationUsage unknown_usage(const core::UsageTotals& totals) {
  const Resource unknown(-1, -1);
  return {.containers = -1,
          .reserved_containers = -1,
          .used = unknown,
          .reserved = unknown,
          .needed = unknown,
          .totals = totals};
}

void write_usage(const proto::ApplicationResourceUsageReportProto::Out& out, const service::ApplicationUsage& usage,
                 const ResourceTypes& types) {
  out.num_used_containers(usage.containers);
  out.num_reserved_containers(usage.reserved_containers);
  write(out.used_resources(), usage.used, types);
  write(out.reserved_resources(), usage.reserved, types);
  write(out.needed_resources(), usage.needed, types);
  out.queue_usage_percentage(usage.queue_percent);
  out.cluster_usage_percentage(usage.cluster_percent);

  const Resource& held = usage.totals.resource_seconds;
  const Resource& lost = usage.totals.preempted_resource_seconds;
  out.memory_seconds(held.memory_mb());
  out.vcore_seconds(held.vcores());
  out.preempted_memory_seconds(lost.memory_mb());
  out.preempted_vcore_seconds(lost.vcores());
  for (std::size_t type = 0; type < types.size(); ++type) {
    write_named_amount(out.application_resource_usage_map(), types.list[type].name, held[type]);
    write_named_amount(out.application_preempted_resource_usage_map(), types.list[type].name, lost[type]);
  }
}

void write_lifetime(const proto::AppTimeoutsMapProto::Out& out, const service::ApplicationReport& report) {
  out.application_timeout_type(proto::ApplicationTimeoutTypeProto::APP_TIMEOUT_LIFETIME);
  const auto timeout = out.application_timeout();
  timeout.application_timeout_type(proto::ApplicationTimeoutTypeProto::APP_TIMEOUT_LIFETIME);
  timeout.expire_time(report.expiry ? service::format_expiry(*report.expiry) : "UNLIMITED");
  timeout.remaining_time(report.remaining_seconds);
}

/// The fields that only those who may view the application are told.
void write_private_fields(const proto::ApplicationReportProto::Out& out, const service::ApplicationReport& report,
                          const ApplicationId& id, const ResourceTypes& types) {
  write(out.current_application_attempt_id(), AttemptId{id, report.attempt > 0 ? report.attempt : -1});
  out.host(report.host);
  out.rpc_port(report.rpc_port);
  out.tracking_url(report.tracking_url);
  out.original_tracking_url(report.original_tracking_url);
  out.diagnostics(report.diagnostics);
  out.progress(report.progress);
  write_usage(out.app_resource_usage(), report.usage.live ? report.usage : unknown_usage(report.usage.totals), types);
  if (report.attempt > 0) {
    out.log_aggregation_status(same_number<proto::LogAggregationStatusProto>(report.log_aggregation));
  }
  if (report.master_token) write_token(out.am_rm_token(), *report.master_token);
}

const service::ApplicationReport& strangers_view() {
  static const service::ApplicationReport blank{.diagnostics = "N/A", .tracking_url = "N/A"};
  return blank;
}

void write_statistics(const proto::QueueStatisticsProto::Out& out, const service::QueueStatistics& statistics) {
  out.num_apps_submitted(statistics.applications.submitted);
  out.num_apps_running(statistics.applications.running);
  out.num_apps_pending(statistics.applications.pending);
  out.num_apps_completed(statistics.applications.completed);
  out.num_apps_killed(statistics.applications.killed);
  out.num_apps_failed(statistics.applications.failed);
  out.num_active_users(statistics.active_users);
  out.available_memory_mb(statistics.available.memory_mb());
  out.allocated_memory_mb(statistics.allocated.memory_mb());
  out.pending_memory_mb(statistics.pending.memory_mb());
  out.reserved_memory_mb(statistics.reserved.memory_mb());
  out.available_vcores(statistics.available.vcores());
  out.allocated_vcores(statistics.allocated.vcores());
  out.pending_vcores(statistics.pending.vcores());
  out.reserved_vcores(statistics.reserved.vcores());
  out.allocated_containers(statistics.allocated_containers);
  out.pending_containers(statistics.pending_containers);
  out.reserved_containers(statistics.reserved_containers);
}

void write_partition(const proto::QueueConfigurationsMapProto::Out& entry,
                     const service::QueueReport::Partition& partition, const ResourceTypes& types) {
  entry.partition_name(partition.label);
  const auto out = entry.queue_configurations();
  out.capacity(partition.capacity);
  out.absolute_capacity(partition.absolute_capacity);
  out.max_capacity(partition.maximum_capacity);
  out.absolute_max_capacity(partition.absolute_maximum_capacity);
  out.max_am_percentage(partition.master_share);
  write(out.effective_min_capacity(), partition.effective_minimum, types);
  write(out.effective_max_capacity(), partition.effective_maximum, types);
  write(out.configured_min_capacity(), partition.configured_minimum, types);
  write(out.configured_max_capacity(), partition.configured_maximum, types);
}

}  // namespace

void write_application(const proto::ApplicationReportProto::Out& out, const service::ApplicationReport& report,
                       const ResourceTypes& types) {
  const core::Submission& submission = *report.submission;
  write(out.application_id(), submission.id);
  out.user(submission.user);
  out.queue(report.queue);
  out.name(submission.name);
  out.application_type(submission.type);
  for (const std::string& tag : submission.tags) out.application_tags(tag);
  out.yarn_application_state(same_number<proto::YarnApplicationStateProto>(report.state));
  out.final_application_status(same_number<proto::FinalApplicationStatusProto>(report.final_status));
  out.submit_time(millis(report.started));
  out.start_time(millis(report.started));
  out.launch_time(millis(report.launched));
  out.finish_time(millis(report.finished));
  out.priority().priority(report.priority);
  out.unmanaged_application(submission.unmanaged);
  out.app_node_label_expression(shown_label(submission.label));
  if (!submission.unmanaged) out.am_node_label_expression(shown_label(report.master_label));
  write_lifetime(out.app_timeouts(), report);
  write_private_fields(out, report.viewable ? report : strangers_view(), submission.id, types);
}

void write_attempt(const proto::ApplicationAttemptReportProto::Out& out, const service::AttemptReport& report) {
  write(out.application_attempt_id(), report.id);
  out.host(report.host);
  out.rpc_port(report.rpc_port);
  out.tracking_url(report.tracking_url);
  out.original_tracking_url(report.original_tracking_url);
  out.diagnostics(report.diagnostics);
  out.yarn_application_attempt_state(same_number<proto::YarnApplicationAttemptStateProto>(report.state));
  if (report.master_container) write(out.am_container_id(), *report.master_container);
  out.start_time(millis(report.started));
  out.finish_time(millis(report.finished));
}

void write_container(const proto::ContainerReportProto::Out& out, const service::ContainerReport& report,
                     const ResourceTypes& types) {
  write(out.container_id(), report.id);
  write(out.resource(), report.size, types);
  write(out.node_id(), report.node->id);
  out.priority().priority(report.priority);
  out.creation_time(millis(report.created));
  out.log_url(report.log_url);
  out.container_state(proto::ContainerStateProto::C_RUNNING);
  out.node_http_address("http://" + report.node->http);
}

void write_queue(const proto::QueueInfoProto::Out& out, const service::QueueReport& queue, const ResourceTypes& types) {
  out.scheduler_type("CapacityScheduler");
  out.queue_name(queue.name);
  out.queue_path(queue.path);
  out.state(same_number<proto::QueueStateProto>(queue.state));
  out.capacity(queue.capacity);
  out.maximum_capacity(queue.maximum_capacity);
  out.current_capacity(queue.current_capacity);
  out.weight(queue.weight);
  out.max_parallel_apps(queue.max_parallel_applications);
  for (const std::string& label : queue.accessible_labels) out.accessible_node_labels(label);
  if (queue.default_label) out.default_node_label_expression(*queue.default_label);
  out.preemption_disabled(queue.preemption_disabled);
  out.intra_queue_preemption_disabled(queue.intra_queue_preemption_disabled);
  write_statistics(out.queue_statistics(), queue.statistics);
  for (const auto& partition : queue.partitions) write_partition(out.queue_configurations_map(), partition, types);
  for (const auto& child : queue.children) write_queue(out.child_queues(), child, types);
  for (const auto& application : queue.applications) write_application(out.applications(), application, types);
}

}  // namespace bobbin::rpc

#include "rm/service/master/launching.h"

#include <utility>

#include "rm/core/applications/attempt_life.h"

namespace bobbin::service {
namespace {

MasterContainer master_container(const Context& context, const ContainerId& id, const core::NodeRef& node,
                                 std::string_view user) {
  return {id, node, context.tokens.node_token(id.attempt, node->id, user)};
}

bool takes_calls(const core::NodeAddress& node) { return node.kind == core::NodeKind::kHadoop; }

MasterLaunch make_launch(const Context& context, ContainerKey key, Time now) {
  const core::Application& application = context.cluster.applications[context.cluster.containers[key].application];
  Grant grant = make_grant(context, key, now);
  return {.container = master_container(context, grant.id, grant.node, application.submission->user),
          .size = grant.size,
          .container_token = std::move(grant.token),
          .master_token = context.tokens.master_token(grant.id.attempt),
          .context = application.tenancy.launch,
          .environment = {{"APPLICATION_WEB_PROXY_BASE", "/proxy/" + to_string(application.id())},
                          {"APP_SUBMIT_TIME_ENV", std::to_string(application.started.time_since_epoch().count())}},
          .user = application.submission->user};
}

void on_launch_outcome(Context& context, const ContainerId& container, const std::string& node,
                       const Result<void>& outcome) {
  const core::AppHandle handle = context.cluster.find(container.attempt);
  if (!handle) return;
  const Time now = context.now();
  if (outcome) {
    core::on_master_launched(context.cluster, handle, now);
  } else {
    core::end_attempt(context.cluster, handle, core::AttemptEvent::kLaunchFailed,
                      "The master could not be started on " + node + ". " + outcome.error().message, now);
  }
  context.conclude(now);
}

}  // namespace

void write_grant(const Context& context, ContainerKey key, Time now, Grant& grant) {
  const core::Cluster& cluster = context.cluster;
  const scheduler::Container& container = cluster.scheduler.container(key);
  const core::Container& life = cluster.containers[key];
  const core::Submission& submission = *cluster.applications[life.application].submission;
  grant.id = container.id;
  grant.node = cluster.nodes[life.node].description.address;
  grant.size = container.size;
  grant.priority = container.request.priority;
  grant.version = life.version;
  grant.request_id = container.request.id;
  context.tokens.sign_container(
      {.id = grant.id,
       .version = grant.version,
       .node = grant.node->text,
       .user = submission.user,
       .resource = grant.size,
       .priority = grant.priority,
       .created = container.created,
       .log_aggregation_context = submission.log_context ? *submission.log_context : std::string_view(),
       .label = cluster.scheduler.partitions().name(container.requested_partition),
       .is_master = container.is_master,
       .allocation_request_id = grant.request_id},
      now, grant.token);
}

Grant make_grant(const Context& context, ContainerKey key, Time now) {
  Grant grant;
  write_grant(context, key, now, grant);
  return grant;
}

void start_master(Context& context, const ContainerId& container, Time now) {
  const ContainerKey key = context.cluster.find(container);
  if (!key) return;
  core::Node& node = context.cluster.nodes[context.cluster.containers[key].node];
  if (!takes_calls(node.address())) return node.orders.start.push_back(container);
  context.seams.launcher.start(make_launch(context, key, now),
                               [&context, container, address = node.description.address](const Result<void>& outcome) {
                                 on_launch_outcome(context, container, address->text, outcome);
                               });
}

void hand_over_masters(Context& context, core::NodeHandle handle, std::vector<MasterLaunch>& launches, Time now) {
  launches.clear();
  core::Cluster& cluster = context.cluster;
  if (cluster.nodes[handle].orders.start.empty()) return;
  for (const ContainerId& container : std::exchange(cluster.nodes[handle].orders.start, {})) {
    if (takes_calls(cluster.nodes[handle].address())) {
      // It has registered again since, as another kind of node.
      start_master(context, container, now);
    } else if (const ContainerKey key = cluster.find(container)) {
      launches.push_back(make_launch(context, key, now));
      core::on_master_launched(cluster, cluster.containers[key].application, now);
    }
  }
  context.conclude(now);
}

void stop_master(Context& context, const core::Effects::MasterStop& stop) {
  if (takes_calls(*stop.node))
    context.seams.launcher.stop(master_container(context, stop.container, stop.node, stop.user));
}

}  // namespace bobbin::service

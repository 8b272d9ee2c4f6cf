#include "rm/service/tracker/tracker_service.h"

#include <glog/logging.h>

#include <algorithm>
#include <utility>

#include "rm/core/containers/resizing.h"
#include "rm/core/nodes/labels.h"
#include "rm/core/nodes/node_life.h"
#include "rm/core/prefetch.h"
#include "rm/core/recovery/returning_nodes.h"
#include "rm/service/admin/label_rules.h"
#include "rm/service/context.h"
#include "rm/service/limits.h"
#include "rm/service/master/launching.h"
#include "rm/service/tracker/node_admission.h"
#include "scheduler/model/text.h"

namespace bobbin::service {
namespace {

constexpr std::string_view kNoAttributes = "Node attributes are not supported.";

void note_health(core::Node& node, const NodeHealth& health) {
  if (!health.report.empty() || !node.health_report.empty())
    node.health_report = cut_text(health.report, kMaxTextBytes);
  node.health_reported = health.reported;
}

/// The exits, or if any says too much, a copy in `room` that is cut. They are kept until their masters call.
std::span<const core::ContainerExit> with_cut_diagnostics(std::span<const core::ContainerExit> exits,
                                                          std::vector<core::ContainerExit>& room) {
  const auto is_long = [](const core::ContainerExit& exit) { return exit.node_diagnostics.size() > kMaxTextBytes; };
  if (std::ranges::none_of(exits, is_long)) return exits;
  room.reserve(exits.size());
  for (const core::ContainerExit& exit : exits) {
    room.push_back({exit.id, exit.status, exit.cause, std::string(cut_text(exit.node_diagnostics, kMaxTextBytes))});
  }
  return room;
}

void note_log_progress(Context& context, core::NodeHandle node, std::span<const LogAggregationReport> reports) {
  core::Cluster& cluster = context.cluster;
  for (const LogAggregationReport& report : reports) {
    const core::AppHandle handle = cluster.find(report.application);
    if (!handle) continue;
    core::Application& application = cluster.applications[handle];
    application.logs.report(cluster.nodes[node].address().text, report.status);
    if (application.scheduled || application.logs.outcome()) continue;
    application.logs.conclude();
    if (application.logs.outcome()) context.recorder.record_logs(application);
  }
}

/// Takes in the labels and attributes of a registration or heartbeat, and says in its reply what became of them.
template <typename Request, typename Reply>
void note_labels(Context& context, const Request& request, Reply& reply) {
  if (request.has_attributes) reply.diagnostics = kNoAttributes;
  if (!request.labels || !context.server().labels.enabled || !context.server().labels.reported_by_nodes) return;
  const Result<PartitionKey> label = check_node_label(context, request.id, *request.labels);
  reply.labels_accepted = static_cast<bool>(label);
  if (label) {
    core::set_label(context.cluster, request.id, *label);
  } else {
    reply.diagnostics = label.error().message;
  }
}

NodeRegistrationReply turn_away(const NodeId& node, std::string reason) {
  LOG(WARNING) << "Node " << quote(to_string(node)) << " was turned away. " << reason;
  return {.action = NodeAction::kShutdown, .diagnostics = std::move(reason)};
}

core::NodeDescription describe_node(const Context& context, const NodeRegistration& node, const Location& location) {
  const core::NodeAddress address{.id = node.id,
                                  .text = to_string(node.id),
                                  .http = to_string(NodeId{node.id.host, node.http_port}),
                                  .ip = location.ip.empty() ? node.id.host : location.ip,
                                  .rack = choose_rack(context.server().topology, node.id.host, location),
                                  .kind = node.kind};
  return {std::make_shared<const core::NodeAddress>(address), node.size, node.physical_size.value_or(node.size),
          node.version};
}

NodeRegistrationReply join_cluster(Context& context, NodeRegistration& node, const Location& location) {
  const conf::NodesSpec& spec = context.server().nodes;
  NodeRegistrationReply reply{.container_key = context.tokens.container_keys().current(),
                              .node_key = context.tokens.node_keys().current(),
                              .rm_identifier = context.started.time_since_epoch().count(),
                              .rm_version = std::string(kHadoopVersion),
                              .size = overridden_size(spec, node.id, node.size)};
  node.size = reply.size.value_or(node.size);
  const Time now = context.now();
  core::Cluster& cluster = context.cluster;
  if (auto refusal = refuse_node(context, node, location.ip)) {
    core::stop_waiting_for(cluster, node.id);
    context.conclude(now);
    return turn_away(node.id, std::move(*refusal));
  }

  std::erase_if(node.facts, [&](const auto& container) {
    const Resource& size = container.second.size;
    return size.memory_mb() <= 0 || !check_node_size(context.server().resources.types, size);
  });
  note_labels(context, node, reply);
  std::vector<core::ContainerExit> cut;
  const core::NodeHandle handle =
      core::register_node(cluster, describe_node(context, node, location),
                          {node.health.healthy, node.running, with_cut_diagnostics(node.completed, cut), &node.facts},
                          node.applications, now);
  note_health(cluster.nodes[handle], node.health);
  core::set_tracked(cluster, handle, is_tracked(spec, cluster.nodes[handle].address()), now);
  note_log_progress(context, handle, node.log_aggregation);
  context.heartbeat_replies.edit(handle) = HeartbeatReply();
  const bool active = core::is_active(cluster.nodes[handle].state);
  context.conclude(now);
  if (!active) return turn_away(node.id, exclusion_notice(node.id.host));
  return reply;
}

const HeartbeatReply& dismiss(Context& context, NodeAction action, std::string reason) {
  return context.dismissal = {.action = action, .diagnostics = std::move(reason)};
}

const HeartbeatReply& dismiss_inactive(Context& context, const NodeId& id) {
  const core::NodeHandle known = context.cluster.find(id);
  const conf::HostLists& hosts = context.server().nodes.hosts;
  // A stranger that is listed only by its address is found out when it registers.
  if (known ? !hosts.admits(id.host, context.cluster.nodes[known].address().ip) : hosts.excluded.contains(id.host)) {
    return dismiss(context, NodeAction::kShutdown, exclusion_notice(id.host));
  }
  return dismiss(context, NodeAction::kResync, "The node is not registered with this server.");
}

/// The key to announce; or the current one, if the node has somehow missed that.
void offer_key(const security::RollingKey& keys, std::optional<int32_t> known,
               std::optional<security::MasterKey>& offer) {
  offer.reset();
  if (known != keys.newest().id() && (known || keys.pending())) offer = keys.newest();
}

template <typename Value>
void hand_over(std::vector<Value>& from, std::vector<Value>& to) {
  to.clear();
  if (!from.empty()) to.swap(from);
}

template <typename Value>
void drop_repeats(std::vector<Value>& values) {
  if (values.size() < 2) return;
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// Takes back the orders that rest on an end which a restart would undo. They go out with a later reply.
void hold_back_orders(const Recorder& recorder, HeartbeatReply& reply, core::NodeOrders& orders) {
  const auto hold = [&](auto& told, auto& held, auto application_of) {
    std::erase_if(told, [&](const auto& id) {
      const bool waits = recorder.has_unsaved_end(application_of(id));
      if (waits) held.push_back(id);
      return waits;
    });
  };
  const auto owner = [](const ContainerId& id) { return id.attempt.application; };
  hold(reply.containers_to_kill, orders.kill, owner);
  hold(reply.containers_to_forget, orders.forget, owner);
  hold(reply.applications_to_clean, orders.clean, std::identity());
}

void write_orders(const Context& context, core::Node& node, HeartbeatReply& reply, Time now) {
  core::NodeOrders& orders = node.orders;
  hand_over(orders.kill, reply.containers_to_kill);
  hand_over(orders.forget, reply.containers_to_forget);
  hand_over(orders.clean, reply.applications_to_clean);
  if (context.recorder.has_unsaved_ends()) hold_back_orders(context.recorder, reply, orders);
  drop_repeats(reply.containers_to_kill);
  drop_repeats(reply.applications_to_clean);

  reply.signals.clear();
  for (const auto& [id, signal] : orders.signals) reply.signals.push_back({id, signal});
  orders.signals.clear();

  reply.containers_to_update.clear();
  drop_repeats(orders.resize);
  for (const ContainerId& id : orders.resize) {
    if (const ContainerKey key = context.cluster.find(id))
      reply.containers_to_update.push_back(make_grant(context, key, now));
  }
  orders.resize.clear();

  reply.size.reset();
  if (std::exchange(orders.tell_size, false)) reply.size = node.description.size;
}

void note_increases(core::Cluster& cluster, core::NodeHandle node, std::span<const ResizedContainer> increased) {
  for (const ResizedContainer& container : increased) {
    const ContainerKey key = cluster.find(container.id);
    if (key && cluster.containers[key].node == node) core::confirm_size(cluster, key, container.size);
  }
}

}  // namespace

void TrackerService::register_node(NodeRegistration registration, Done<NodeRegistrationReply> done) {
  if (auto refusal = refuse_identity(registration)) return done(turn_away(registration.id, std::move(*refusal)));
  std::string host = registration.id.host;
  context_.seams.environment.locate(
      std::move(host), context_.server().topology.script,
      [&context = context_, node = std::move(registration), done = std::move(done)](const Location& location) mutable {
        done(join_cluster(context, node, location));
      });
}

const HeartbeatReply& TrackerService::heartbeat(const Heartbeat& heartbeat) {
  core::Cluster& cluster = context_.cluster;
  const core::NodeHandle handle = cluster.find(heartbeat.id);
  if (!handle) return dismiss_inactive(context_, heartbeat.id);
  prefetch(context_.heartbeat_replies[handle]);
  core::prefetch_node(cluster, handle);
  if (!core::is_active(cluster.nodes[handle].state)) return dismiss_inactive(context_, heartbeat.id);

  const Time now = context_.now();
  core::note_node_alive(cluster, handle, now);
  HeartbeatReply& reply = context_.heartbeat_replies.edit(handle);
  if (next_response_id(heartbeat.response_id) == reply.response_id) return reply;
  if (heartbeat.response_id != reply.response_id) {
    core::apply(cluster, handle, core::NodeEvent::kOutOfStep, now);
    context_.conclude(now);
    return dismiss(context_, NodeAction::kResync,
                   "The heartbeat has the response id " + std::to_string(heartbeat.response_id) + ", but " +
                       std::to_string(reply.response_id) + " was due.");
  }

  // As in Hadoop, the reply is made before the report is read: what follows from the report goes out with the next.
  core::Node& node = cluster.nodes[handle];
  reply.response_id = next_response_id(reply.response_id);
  reply.next_interval = context_.server().nodes.heartbeat_interval;
  reply.labels_accepted = false;
  reply.diagnostics.clear();
  write_orders(context_, node, reply, now);
  offer_key(context_.tokens.container_keys(), heartbeat.container_key_id, reply.container_key);
  offer_key(context_.tokens.node_keys(), heartbeat.node_key_id, reply.node_key);

  note_health(node, heartbeat.health);
  node.node_utilization = heartbeat.node_utilization;
  node.containers_utilization = heartbeat.containers_utilization;
  note_labels(context_, heartbeat, reply);
  note_increases(cluster, handle, heartbeat.increased);
  note_log_progress(context_, handle, heartbeat.log_aggregation);
  std::vector<core::ContainerExit> cut;
  core::on_heartbeat(cluster, handle,
                     {heartbeat.health.healthy, heartbeat.running, with_cut_diagnostics(heartbeat.completed, cut)},
                     now);
  context_.conclude(now);
  hand_over_masters(context_, handle, reply.masters_to_start, now);
  return reply;
}

void TrackerService::unregister_node(const NodeId& id) {
  const core::NodeHandle handle = context_.cluster.find(id);
  if (!handle) return;
  const Time now = context_.now();
  core::apply(context_.cluster, handle, core::NodeEvent::kUnregistered, now);
  context_.conclude(now);
}

}  // namespace bobbin::service

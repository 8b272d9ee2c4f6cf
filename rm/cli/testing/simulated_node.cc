#include "rm/cli/testing/simulated_node.h"

#include <utility>

#include "scheduler/scheduler.h"

namespace bobbin::cli {
namespace {

/// As a shell reports a process that SIGTERM or SIGKILL ended.
constexpr int32_t kTerminatedStatus = 143;
constexpr int32_t kKilledStatus = 137;

const scheduler::Node* find_scheduled_node(const scheduler::Scheduler& scheduler, const NodeId& id) {
  const auto& by_name = scheduler.state().nodes_by_name;
  auto named = by_name.find(id.host);
  if (named == by_name.end()) named = by_name.find(to_string(id));
  if (named == by_name.end()) return nullptr;
  for (const NodeKey key : named->second) {
    if (scheduler.node(key).id == id) return &scheduler.node(key);
  }
  return nullptr;
}

}  // namespace

SimulatedNode::SimulatedNode(service::Service& service, NodeId id, const Resource& size, std::string label)
    : service_(service), id_(std::move(id)), size_(size), label_(std::move(label)) {}

/// Hadoop's node reports have no other place for the remark.
service::NodeHealth SimulatedNode::health() const { return {.report = "Simulated", .reported = service_.now()}; }

Result<void> SimulatedNode::join() {
  service::NodeRegistration registration{.id = id_,
                                         .size = size_,
                                         .version = std::string(service::kHadoopVersion),
                                         .health = health(),
                                         .kind = core::NodeKind::kSimulated};
  if (!label_.empty()) registration.labels = std::vector<std::string>{label_};
  service::NodeRegistrationReply reply;
  // Its host needs no look-up, so the answer comes at once.
  service_.tracker().register_node(std::move(registration),
                                   [&reply](service::NodeRegistrationReply given) { reply = std::move(given); });
  joined_ = reply.action == service::NodeAction::kNormal;
  response_id_ = 0;
  containers_.clear();
  if (!joined_) return Error{ErrorCode::kRefused, reply.diagnostics};
  return {};
}

void SimulatedNode::beat() {
  if (!joined_) return;
  std::vector<core::ContainerExit> exits = report({.increased = adopt_containers()});
  while (!exits.empty()) exits = report({.completed = exits});
  keep_stand_ins_alive();
}

std::vector<service::ResizedContainer> SimulatedNode::adopt_containers() {
  std::vector<service::ResizedContainer> grown;
  const scheduler::Scheduler& scheduler = service_.scheduler();
  const scheduler::Node* node = find_scheduled_node(scheduler, id_);
  if (node == nullptr) return grown;
  for (const ContainerKey key : node->containers) {
    const scheduler::Container& container = scheduler.container(key);
    if (!container.acquired || !container.held) continue;
    Resource& size = containers_.try_emplace(container.id, container.size).first->second;
    if (!container.size.fits_in(size)) grown.push_back({container.id, container.size});
    size = container.size;
  }
  return grown;
}

std::vector<core::ContainerExit> SimulatedNode::report(service::Heartbeat heartbeat) {
  heartbeat.id = id_;
  heartbeat.response_id = response_id_;
  heartbeat.health = health();
  heartbeat.running.reserve(containers_.size());
  for (const auto& [id, size] : containers_) heartbeat.running.push_back(id);

  const service::HeartbeatReply& reply = service_.tracker().heartbeat(heartbeat);
  if (reply.action != service::NodeAction::kNormal) {
    joined_ = reply.action == service::NodeAction::kResync && join();
    return {};
  }
  response_id_ = reply.response_id;
  std::vector<core::ContainerExit> exits = stop_containers(reply);
  // A copy, because the reply does not outlast the next call.
  for (const service::MasterLaunch& launch : std::vector(reply.masters_to_start)) start_stand_in(launch);
  return exits;
}

std::vector<core::ContainerExit> SimulatedNode::stop_containers(const service::HeartbeatReply& reply) {
  std::vector<core::ContainerExit> exits;
  const auto stop = [&](const ContainerId& id, int32_t status, const char* diagnostics) {
    if (containers_.erase(id) > 0) exits.push_back({.id = id, .status = status, .node_diagnostics = diagnostics});
  };
  for (const ContainerId& id : reply.containers_to_kill) stop(id, kTerminatedStatus, "The server stopped it.");
  for (const auto& [id, signal] : reply.signals) {
    if (signal == core::Signal::kThreadDump) continue;
    stop(id, signal == core::Signal::kForcefulShutdown ? kKilledStatus : kTerminatedStatus, "A signal ended it.");
  }
  return exits;
}

void SimulatedNode::start_stand_in(const service::MasterLaunch& launch) {
  const auto identity = service_.masters().identify(launch.master_token.identifier);
  if (!identity) return;
  const service::MasterCaller caller{identity->attempt, identity->key_id};
  if (service_.masters().register_master(caller, {.host = id_.host, .rpc_port = -1})) stand_ins_.push_back({caller});
}

void SimulatedNode::keep_stand_ins_alive() {
  for (auto stand_in = stand_ins_.begin(); stand_in != stand_ins_.end();) {
    if (const auto reply = service_.masters().allocate(stand_in->caller, {.response_id = stand_in->response_id})) {
      stand_in->response_id = (*reply)->response_id;
      ++stand_in;
    } else {
      stand_in = stand_ins_.erase(stand_in);
    }
  }
}

}  // namespace bobbin::cli

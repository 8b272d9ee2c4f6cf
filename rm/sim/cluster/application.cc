#include "rm/sim/cluster/application.h"

#include <algorithm>
#include <utility>

#include "rm/sim/cluster/sizes.h"

namespace bobbin::sim {
namespace {

/// The host, rack and any-host requests that the stock AMRMClient sends for one ask.
std::vector<core::ResourceRequest> requests_for(const Ask& ask) {
  std::vector<core::ResourceRequest> requests;
  const auto add = [&](std::string_view place, bool relax_locality) {
    if (std::any_of(requests.begin(), requests.end(), [&](const auto& other) { return other.place == place; })) return;
    requests.push_back({.priority = ask.priority,
                        .request_id = ask.request_id,
                        .place = std::string(place),
                        .size = ask.size,
                        .count = ask.count,
                        .relax_locality = relax_locality});
  };
  for (const Node* node : ask.nodes) {
    add(node->id().host, true);
    add(node->rack(), !ask.strict);
  }
  add(core::kAnyHost, !ask.strict);
  requests.back().label = ask.label;
  return requests;
}

}  // namespace

Application::Application(Server& server, std::deque<Node>& nodes, std::string name, std::string user,
                         const ApplicationId& id)
    : server_(server), nodes_(nodes), name_(std::move(name)), user_(std::move(user)), id_(id) {
  over_ = core::is_over(report().state);
}

service::ApplicationReport Application::report() const { return granted(server_.door().application(user_, id_)); }

void Application::observe(Events& events) {
  if (!over_) {
    const service::ApplicationReport now = report();
    over_ = core::is_over(now.state);
    if (over_) {
      forget_master();
      events.push_back(name_ + " " + std::string(core::name(now.state)));
    } else if (const AttemptId current{id_, now.attempt}; current != attempt_) {
      forget_master();
      follow(current, now.submission->unmanaged, events);
    }
    if (running()) granted(allocate({}));
  }
  for (const auto& [change, count] : std::exchange(changes_, {})) {
    events.emplace_back(name_).append({' ', change.first}).append(std::to_string(count)).append(change.second);
  }
}

/// Starts the attempt's master, if the server has launched it.
void Application::follow(const AttemptId& attempt, bool unmanaged, Events& events) {
  service::AttemptReport current = granted(server_.door().attempt(user_, attempt));
  if (current.state == core::AttemptState::kAllocated) {
    // Placed during another node's heartbeat. A node that takes no calls must come and fetch it.
    node(current.master_node->id).heartbeat();
    current = granted(server_.door().attempt(user_, attempt));
  }
  const core::AttemptState state = current.state;
  if (state < core::AttemptState::kAllocatedSaving || state > core::AttemptState::kLaunched) return;
  if (state != core::AttemptState::kLaunched) throw Fault(name_ + " has a container for its master, but no launch");
  attempt_ = attempt;
  if (unmanaged) {
    const std::optional<security::Token> token = report().master_token;
    if (!token) throw Fault("the report of " + name_ + " has no AMRM token");
    token_ = *token;
    events.push_back(name_ + " master unmanaged");
  } else {
    const std::optional<service::MasterLaunch> launch = server_.take_launch(attempt);
    if (!launch) throw Fault(name_ + " is LAUNCHED, but no node was asked to start it");
    Node& host = node(launch->container.node->id);
    host.run(launch->container.id, launch->container_token);
    master_container_ = launch->container.id;
    containers_[launch->container.id] = &host;
    token_ = launch->master_token;
    const std::string size = show_size(launch->size, server_.service().resource_types());
    events.push_back(name_ + " master " + size + " on " + host.name());
  }
  granted(register_master());
}

Result<void> Application::register_master() {
  const auto reply = server_.door().register_master(token_, {.host = "localhost", .rpc_port = 7000});
  if (!reply) return reply.error();
  registered_ = true;
  response_id_ = 0;
  for (const service::Grant& kept : reply->kept_containers) containers_[kept.id] = &node(kept.node->id);
  for (const service::NodeToken& token : reply->node_tokens) node_tokens_.insert(token.node->id);
  server_.drain();
  return {};
}

Result<void> Application::rejoin() {
  if (!running()) return {};
  Result<void> answer = allocate({});
  if (answer) throw Fault("the restarted server did not ask " + name_ + " to register again");
  return answer.error().code == ErrorCode::kMasterNotRegistered ? register_master() : answer;
}

void Application::forget_master() {
  registered_ = false;
  master_container_.reset();
  containers_.clear();
  node_tokens_.clear();
}

void Application::end_master(int32_t exit_status) {
  if (master_container_) containers_.at(*master_container_)->end(*master_container_, exit_status);
  registered_ = false;
}

Result<void> Application::ask(const Ask& ask) { return allocate({.asks = requests_for(ask)}); }

Result<void> Application::blacklist(const Node& node) { return allocate({.blacklist_additions = {node.id().host}}); }

Result<void> Application::release(std::size_t count) { return allocate({.releases = take_workers(count)}); }

void Application::complete(std::size_t count) {
  for (const ContainerId& worker : take_workers(count)) containers_.at(worker)->end(worker, 0);
}

Result<void> Application::finish(core::FinalStatus status) {
  Result<void> finished = server_.door().finish(token_, status);
  if (finished) end_master(0);
  return finished;
}

Result<void> Application::allocate(service::AllocateRequest request) {
  request.response_id = response_id_;
  const auto answer = server_.door().allocate(token_, request);
  if (!answer) return answer.error();
  const service::AllocateReply& reply = **answer;
  response_id_ = reply.response_id;
  headroom_ = reply.headroom;
  for (const service::NodeToken& token : reply.node_tokens) node_tokens_.insert(token.node->id);
  for (const service::Grant& grant : reply.allocated) start_worker(grant);
  for (const core::ContainerExit& exit : reply.completed) {
    containers_.erase(exit.id);
    ending_.erase(exit.id);
    ++changes_[{'-', " exit=" + std::to_string(exit.status)}];
  }
  if (reply.master_token) token_ = *reply.master_token;
  return {};
}

void Application::start_worker(const service::Grant& grant) {
  Node& host = node(grant.node->id);
  if (!node_tokens_.contains(host.id())) throw Fault(name_ + " got a container but no NM token for " + host.name());
  host.run(grant.id, grant.token);
  containers_[grant.id] = &host;
  std::string kind = " " + show_size(grant.size, server_.service().resource_types()) + " on " + host.name() +
                     " priority=" + std::to_string(grant.priority);
  if (grant.request_id > 0) kind += " id=" + std::to_string(grant.request_id);
  ++changes_[{'+', std::move(kind)}];
}

/// Picks its oldest workers that were not picked before.
std::vector<ContainerId> Application::take_workers(std::size_t count) {
  std::vector<ContainerId> workers;
  for (const auto& [container, host] : containers_) {
    if (workers.size() == count) break;
    if (container != master_container_ && ending_.insert(container).second) workers.push_back(container);
  }
  return workers;
}

Node& Application::node(const NodeId& id) const {
  const auto found = std::find_if(nodes_.begin(), nodes_.end(), [&](const Node& node) { return node.id() == id; });
  if (found == nodes_.end()) throw Fault("unknown node " + to_string(id));
  return *found;
}

}  // namespace bobbin::sim

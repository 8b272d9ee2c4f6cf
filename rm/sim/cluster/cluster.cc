#include "rm/sim/cluster/cluster.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace bobbin::sim {
namespace {

template <typename Member>
Member* find_named(std::deque<Member>& members, std::string_view name) {
  const auto found =
      std::find_if(members.rbegin(), members.rend(), [&](const auto& one) { return one.name() == name; });
  return found == members.rend() ? nullptr : &*found;
}

core::Submission submission_for(const Job& job, const ApplicationId& id) {
  return {.id = id,
          .name = job.name.value_or(job.nickname),
          .type = job.type,
          .tags = job.tags,
          .queue = job.queue,
          .priority = job.priority,
          .label = job.label,
          .unmanaged = job.unmanaged,
          .master_requests = {{.size = job.master_size, .count = 1, .label = job.master_label}},
          .max_attempts = job.attempts,
          .keep_containers = job.keep_containers,
          .lifetime_seconds = job.lifetime_seconds,
          .launch = std::make_shared<core::LaunchContext>(core::LaunchContext{.commands = {"true"}})};
}

}  // namespace

Node* Cluster::find_node(std::string_view name) { return find_named(nodes_, name); }

Application* Cluster::find_application(std::string_view nickname) { return find_named(applications_, nickname); }

Result<void> Cluster::rejoin() {
  for (Node& node : nodes_) {
    if (!node.present()) continue;
    if (node.heartbeat() != service::NodeAction::kResync) {
      throw Fault("the restarted server did not resync " + node.name());
    }
    node.join();
    server_.drain();
  }
  for (Application& application : applications_) {
    if (Result<void> rejoined = application.rejoin(); !rejoined) return rejoined;
  }
  return {};
}

Result<void> Cluster::refresh(const std::string& user) {
  server_.write(site_.files());
  return server_.door().refresh_queues(user);
}

Node& Cluster::add_node(const std::string& name, const Resource& size) {
  if (find_node(name) != nullptr) throw Fault("node " + name + " exists");
  const Site::Machine& machine = site_.machine(name);
  return nodes_.emplace_back(server_, name, NodeId{machine.host, 18041}, machine.rack, size);
}

Result<void> Cluster::relabel(const Node& node, std::vector<std::string> labels, const std::string& user) {
  return server_.door().relabel(user, {{node.id().host, 0}, std::move(labels)});
}

Result<Application*> Cluster::submit(const Job& job) {
  const ApplicationId id = server_.door().new_application();
  const Result<void> submitted = server_.door().submit(job.user, submission_for(job, id));
  if (!submitted) return submitted.error();
  server_.drain();
  return &applications_.emplace_back(server_, nodes_, job.nickname, job.user, id);
}

void Cluster::observe(Events& events) {
  server_.drain();
  for (Application& application : applications_) application.observe(events);
}

void Cluster::beat(Node& node, Events& events) {
  if (!node.present()) return;
  server_.advance(kTick);
  note_action(node, node.heartbeat(), events);
  observe(events);
}

Events Cluster::round() {
  Events events;
  for (Node& node : nodes_) beat(node, events);
  return events;
}

void Cluster::settle(int quiet_rounds) {
  constexpr int kMostRounds = 2000;
  for (int rounds = 0, quiet = 0; quiet < quiet_rounds; ++rounds) {
    if (rounds == kMostRounds) throw Fault("the cluster does not settle");
    quiet = round().empty() ? quiet + 1 : 0;
  }
}

void Cluster::converge(Duration quiet) {
  constexpr Duration kLongestPause{50};
  const Time deadline = server_.now() + std::chrono::minutes(2);
  Time last_change = server_.now();
  for (Duration pause = kTick;; pause = std::min(pause * 2, kLongestPause)) {
    if (!round().empty()) last_change = server_.now();
    if (server_.now() - last_change > quiet) return;
    if (server_.now() > deadline) throw Fault("the cluster does not converge");
    server_.advance(pause);
  }
}

void note_action(const Node& node, service::NodeAction action, Events& events) {
  if (action == service::NodeAction::kNormal) return;
  events.push_back(node.name() + (action == service::NodeAction::kResync ? " RESYNC" : " SHUTDOWN"));
}

}  // namespace bobbin::sim

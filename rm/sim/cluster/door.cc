#include "rm/sim/cluster/door.h"

#include <array>
#include <utility>

#include "rm/sim/cluster/server.h"

namespace bobbin::sim {

service::NodeRegistrationReply Door::register_node(const service::NodeRegistration& registration) {
  return answer_of<service::NodeRegistrationReply>(
      [&](auto done) { service_.tracker().register_node(registration, std::move(done)); });
}

const service::HeartbeatReply& Door::heartbeat(const service::Heartbeat& heartbeat) {
  return service_.tracker().heartbeat(heartbeat);
}

void Door::unregister_node(const NodeId& id) { service_.tracker().unregister_node(id); }

ApplicationId Door::new_application() { return service_.client().new_application().id; }

Result<void> Door::submit(const std::string& user, const core::Submission& submission) {
  return answer_of<Result<void>>(
      [&](auto done) { service_.client().submit(caller(user), submission, std::move(done)); });
}

Result<void> Door::kill(const std::string& user, const ApplicationId& id) {
  return service_.client().kill(caller(user), id, "");
}

Result<void> Door::move(const std::string& user, const ApplicationId& id, const std::string& queue) {
  return service_.client().move(caller(user), id, queue);
}

Result<int32_t> Door::set_priority(const std::string& user, const ApplicationId& id, int32_t priority) {
  return service_.client().set_priority(caller(user), id, priority);
}

Result<service::ApplicationReport> Door::application(const std::string& user, const ApplicationId& id) {
  return service_.reports().application(caller(user), id);
}

Result<service::AttemptReport> Door::attempt(const std::string& user, const AttemptId& id) {
  return service_.reports().attempt(caller(user), id);
}

std::optional<service::QueueReport> Door::queue(const std::string& user, const std::string& name) {
  return service_.reports().queue(caller(user), {.name = name, .applications = true, .children = true});
}

std::vector<service::QueueRights> Door::queue_rights(const std::string& user) {
  return service_.reports().queue_rights(caller(user));
}

Result<service::MasterRegistrationReply> Door::register_master(const security::Token& token,
                                                               const service::MasterRegistration& registration) {
  const Result<service::MasterCaller> who = master(token);
  if (!who) return who.error();
  return service_.masters().register_master(*who, registration);
}

Result<const service::AllocateReply*> Door::allocate(const security::Token& token,
                                                     const service::AllocateRequest& request) {
  const Result<service::MasterCaller> who = master(token);
  if (!who) return who.error();
  return service_.masters().allocate(*who, request);
}

Result<void> Door::finish(const security::Token& token, core::FinalStatus status) {
  const Result<service::MasterCaller> who = master(token);
  if (!who) return who.error();
  return service_.masters().finish(*who, {.status = status});
}

Result<void> Door::refresh_queues(const std::string& user) {
  return answer_of<Result<void>>(
      [&](auto done) { service_.admin().refresh(caller(user), service::Refresh::kQueues, std::move(done)); });
}

Result<void> Door::resize_node(const std::string& user, const NodeId& node, const Resource& size) {
  return service_.admin().resize_nodes(caller(user), std::array{service::NodeResize{node, size}});
}

Result<void> Door::add_label(const std::string& user, const service::Label& label) {
  return service_.admin().add_labels(caller(user), std::array{label});
}

Result<void> Door::remove_label(const std::string& user, const std::string& name) {
  return service_.admin().remove_labels(caller(user), std::array{name});
}

Result<void> Door::relabel(const std::string& user, const service::LabelChange& change) {
  return service_.admin().replace_labels(caller(user), std::array{change}, false);
}

service::Caller Door::caller(const std::string& user) {
  return granted(answer_of<Result<service::Caller>>(
      [&](auto done) { service_.identify({.user = user, .address = "127.0.0.1"}, std::move(done)); }));
}

Result<service::MasterCaller> Door::master(const security::Token& token) {
  const auto identity = service_.masters().identify(token.identifier);
  if (!identity) return identity.error();
  if (identity->password.view() != token.password.view())
    throw Fault(to_string(identity->attempt) + " has a bad AMRM token");
  return service::MasterCaller{identity->attempt, identity->key_id};
}

}  // namespace bobbin::sim

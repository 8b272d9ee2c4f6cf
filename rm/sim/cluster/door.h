#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rm/service/service.h"

namespace bobbin::sim {

/// The calls that simulated nodes, users and masters make. A subclass can send them through a protocol; this class
/// takes them straight to the service. Replies that come by reference are good until the next call.
class Door {
 public:
  explicit Door(service::Service& service) : service_(service) {}
  virtual ~Door() = default;

  virtual service::NodeRegistrationReply register_node(const service::NodeRegistration& registration);
  virtual const service::HeartbeatReply& heartbeat(const service::Heartbeat& heartbeat);
  virtual void unregister_node(const NodeId& id);

  virtual ApplicationId new_application();
  virtual Result<void> submit(const std::string& user, const core::Submission& submission);
  virtual Result<void> kill(const std::string& user, const ApplicationId& id);
  virtual Result<void> move(const std::string& user, const ApplicationId& id, const std::string& queue);
  virtual Result<int32_t> set_priority(const std::string& user, const ApplicationId& id, int32_t priority);

  virtual Result<service::ApplicationReport> application(const std::string& user, const ApplicationId& id);
  virtual Result<service::AttemptReport> attempt(const std::string& user, const AttemptId& id);
  /// With its children and its applications.
  virtual std::optional<service::QueueReport> queue(const std::string& user, const std::string& name);
  virtual std::vector<service::QueueRights> queue_rights(const std::string& user);

  virtual Result<service::MasterRegistrationReply> register_master(const security::Token& token,
                                                                   const service::MasterRegistration& registration);
  virtual Result<const service::AllocateReply*> allocate(const security::Token& token,
                                                         const service::AllocateRequest& request);
  virtual Result<void> finish(const security::Token& token, core::FinalStatus status);

  virtual Result<void> refresh_queues(const std::string& user);
  virtual Result<void> resize_node(const std::string& user, const NodeId& node, const Resource& size);
  virtual Result<void> add_label(const std::string& user, const service::Label& label);
  virtual Result<void> remove_label(const std::string& user, const std::string& name);
  virtual Result<void> relabel(const std::string& user, const service::LabelChange& change);

  service::Caller caller(const std::string& user);

 private:
  Result<service::MasterCaller> master(const security::Token& token);

  service::Service& service_;
};

using DoorFactory = std::function<std::unique_ptr<Door>(service::Service&)>;

}  // namespace bobbin::sim

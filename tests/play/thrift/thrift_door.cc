#include <type_traits>

#include "rm/sim/cluster/fault.h"
#include "rm/thrift/records/common.h"
#include "scheduler/model/text.h"
#include "tests/play/door.h"
#include "tests/play/thrift/loopback.h"
#include "tests/play/thrift/translation.h"

namespace bobbin::sim {
namespace {

/// What the call returns, or the refusal that it throws.
template <typename Call>
Result<std::invoke_result_t<Call>> outcome_of(Call call) {
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<Call>>) {
      call();
      return {};
    } else {
      return call();
    }
  } catch (const idl::InvalidRequest& refusal) {
    return from_idl(refusal);
  } catch (const idl::AccessDenied& refusal) {
    return from_idl(refusal);
  } catch (const idl::NotFound& refusal) {
    return from_idl(refusal);
  } catch (const idl::Refused& refusal) {
    return from_idl(refusal);
  }
}

/// Makes every call with the generated client, so that it is encoded, framed and handled as over a socket.
class ThriftDoor final : public Door {
 public:
  explicit ThriftDoor(service::Service& service)
      : Door(service), types_(service.resource_types()), client_(client_on(std::make_shared<Loopback>(service))) {}

  service::NodeRegistrationReply register_node(const service::NodeRegistration& registration) override {
    idl::NodeRegistrationReply reply;
    client_.register_node(reply, request_for(registration, types_));
    return from_idl(reply);
  }
  const service::HeartbeatReply& heartbeat(const service::Heartbeat& heartbeat) override {
    idl::HeartbeatReply reply;
    client_.heartbeat(reply, request_for(heartbeat));
    return heartbeat_reply_ = from_idl(reply, heartbeat.id, types_);
  }
  void unregister_node(const NodeId& id) override { client_.unregister_node(to_string(id)); }

  ApplicationId new_application() override {
    idl::ApplicationOffer fresh;
    client_.begin_application(fresh);
    return thrift::read_application_id(fresh.id);
  }
  Result<void> submit(const std::string& user, const core::Submission& submission) override {
    return outcome_of([&] { client_.submit_application(user, request_for(submission, types_)); });
  }
  Result<void> kill(const std::string& user, const ApplicationId& id) override {
    return outcome_of([&] { client_.kill_application(user, to_string(id), ""); });
  }
  Result<void> move(const std::string& user, const ApplicationId& id, const std::string& queue) override {
    return outcome_of([&] { client_.move_application(user, to_string(id), queue); });
  }
  Result<int32_t> set_priority(const std::string& user, const ApplicationId& id, int32_t priority) override {
    return outcome_of([&] { return client_.set_priority(user, to_string(id), priority); });
  }

  Result<service::ApplicationReport> application(const std::string& user, const ApplicationId& id) override {
    return outcome_of([&] {
      idl::ApplicationReport report;
      client_.get_application(report, user, to_string(id));
      return from_idl(report, types_);
    });
  }
  Result<service::AttemptReport> attempt(const std::string& user, const AttemptId& id) override {
    return outcome_of([&] {
      std::vector<idl::AttemptReport> attempts;
      client_.list_attempts(attempts, user, to_string(id.application));
      const auto found = std::ranges::find(attempts, to_string(id), &idl::AttemptReport::id);
      if (found == attempts.end()) throw Fault(to_string(id) + " is not listed");
      return from_idl(*found);
    });
  }
  std::optional<service::QueueReport> queue(const std::string& user, const std::string& name) override {
    idl::QueueReport report;
    try {
      client_.get_queue(report, user, name);
    } catch (const idl::NotFound&) {
      return std::nullopt;
    }
    return from_idl(report);
  }
  std::vector<service::QueueRights> queue_rights(const std::string& user) override {
    std::vector<idl::QueueRights> rights;
    client_.list_queue_rights(rights, user);
    return thrift::each(rights,
                        [](const auto& in) { return service::QueueRights{in.queue, in.submit, in.administer}; });
  }

  Result<service::MasterRegistrationReply> register_master(const security::Token& token,
                                                           const service::MasterRegistration& registration) override {
    return outcome_of([&] {
      idl::MasterRegistration request;
      request.host = registration.host;
      request.port = registration.rpc_port;
      idl::MasterRegistrationReply reply;
      client_.register_master(reply, thrift::secret_of(token), request);
      return from_idl(reply, types_);
    });
  }
  Result<const service::AllocateReply*> allocate(const security::Token& token,
                                                 const service::AllocateRequest& request) override {
    return outcome_of([&]() -> const service::AllocateReply* {
      idl::AllocateReply reply;
      client_.allocate(reply, thrift::secret_of(token), request_for(request, types_));
      return &(allocate_reply_ = from_idl(reply, types_));
    });
  }
  Result<void> finish(const security::Token& token, core::FinalStatus status) override {
    const auto final_status = thrift::same_number<idl::FinalStatus::type>(status);
    return outcome_of([&] { client_.finish_master(thrift::secret_of(token), final_status, "", ""); });
  }

  Result<void> refresh_queues(const std::string& user) override {
    return outcome_of([&] { client_.refresh(user, idl::ConfigurationPart::QUEUES); });
  }
  Result<void> resize_node(const std::string& user, const NodeId& node, const Resource& size) override {
    return outcome_of([&] { client_.resize_nodes(user, {{to_string(node), thrift::to_idl(size, types_)}}, false, 0); });
  }
  Result<void> add_label(const std::string& user, const service::Label& label) override {
    idl::Label request;
    request.name = label.name;
    request.shared = !label.exclusive;
    return outcome_of([&] { client_.add_labels(user, {request}); });
  }
  Result<void> remove_label(const std::string& user, const std::string& name) override {
    return outcome_of([&] { client_.remove_labels(user, {name}); });
  }
  Result<void> relabel(const std::string& user, const service::LabelChange& change) override {
    return outcome_of([&] { client_.label_nodes(user, {{to_string(change.node), join(change.labels, ",")}}, false); });
  }

 private:
  const ResourceTypes& types_;
  idl::ResourceManagerClient client_;
  service::HeartbeatReply heartbeat_reply_;
  service::AllocateReply allocate_reply_;
};

}  // namespace

std::unique_ptr<Door> open_door(service::Service& service) { return std::make_unique<ThriftDoor>(service); }

}  // namespace bobbin::sim

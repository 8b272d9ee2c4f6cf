#include "rm/proto/schema/client.pb.h"
#include "rm/rpc/protocols/client_queries.h"
#include "rm/rpc/protocols/methods.h"
#include "rm/rpc/protocols/protocols.h"
#include "rm/rpc/protocols/records.h"

namespace bobbin::rpc {
namespace {

void new_application(service::Service& service, const Request&, const Call& call) {
  const service::NewApplication fresh = service.client().new_application();
  call.reply<proto::GetNewApplicationResponseProto>([&](const auto& out) {
    write(out.application_id(), fresh.id);
    write(out.maximum_capability(), fresh.maximum_allocation, service.resource_types());
  });
}

void read_launch(const proto::ContainerLaunchContextProto::In& in, core::Submission& submission) {
  submission.launch = std::make_shared<core::LaunchContext>(core::LaunchContext{std::string(in.encoded())});
  for (const auto& entry : in.application_acls()) {
    const bool is_view = entry.access_type() == proto::ApplicationAccessTypeProto::APPACCESS_VIEW_APP;
    (is_view ? submission.view_acl : submission.modify_acl) = entry.acl();
  }
}

core::Submission read_submission(const proto::ApplicationSubmissionContextProto::In& in, const ResourceTypes& types) {
  core::Submission submission;
  submission.id = read(in.application_id());
  submission.name = in.application_name();
  submission.type = in.application_type();
  submission.tags = read_texts(in.application_tags());
  submission.queue = in.queue();
  if (in.has_priority()) submission.priority = in.priority().priority();
  submission.label = text_if(in.has_node_label_expression(), in.node_label_expression());
  submission.unmanaged = in.unmanaged_am();
  read_each(in.am_container_resource_request(), submission.master_requests,
            [&](const auto& entry, core::ResourceRequest& ask) { read_ask(entry, types, ask); });
  if (in.has_resource()) submission.master_size = read(in.resource(), types);
  submission.max_attempts = in.max_app_attempts();
  submission.failure_validity = Duration(in.attempt_failures_validity_interval());
  submission.keep_containers = in.keep_containers_across_application_attempts();
  // The lifetime is the only kind of timeout.
  for (const auto& entry : in.application_timeouts()) submission.lifetime_seconds = entry.timeout();
  if (in.has_am_container_spec()) read_launch(in.am_container_spec(), submission);
  submission.log_context = text_if(in.has_log_aggregation_context(), in.log_aggregation_context());
  submission.has_reservation = in.has_reservation_id();
  return submission;
}

void submit_application(service::Service& service, const Request& request, const Call& call) {
  const auto in = request.as<proto::SubmitApplicationRequestProto>().application_submission_context();
  service.client().submit(request.caller, read_submission(in, service.resource_types()), replying(call));
}

void kill_application(service::Service& service, const Request& request, const Call& call) {
  const auto in = request.as<proto::KillApplicationRequestProto>();
  const auto killed = service.client().kill(request.caller, read(in.application_id()), in.diagnostics());
  if (!killed) return call.fail(killed.error());
  service.when_durable(service::Kept::kState, [call](const Result<void>& durable) {
    if (!durable) return call.fail(durable.error());
    call.reply<proto::KillApplicationResponseProto>([](const auto& out) { out.is_kill_completed(true); });
  });
}

void fail_attempt(service::Service& service, const Request& request, const Call& call) {
  const auto in = request.as<proto::FailApplicationAttemptRequestProto>();
  reply_once_durable(service, call, service.client().fail_attempt(request.caller, read(in.application_attempt_id())));
}

void move_application(service::Service& service, const Request& request, const Call& call) {
  const auto in = request.as<proto::MoveApplicationAcrossQueuesRequestProto>();
  reply_once_durable(service, call,
                     service.client().move(request.caller, read(in.application_id()), in.target_queue()));
}

void update_priority(service::Service& service, const Request& request, const Call& call) {
  const auto in = request.as<proto::UpdateApplicationPriorityRequestProto>();
  reply_once_durable<proto::UpdateApplicationPriorityResponseProto>(
      service, call,
      service.client().set_priority(request.caller, read(in.application_id()), in.application_priority().priority()),
      [](const auto& out, int32_t priority) { out.application_priority().priority(priority); });
}

void update_timeouts(service::Service& service, const Request& request, const Call& call) {
  const auto in = request.as<proto::UpdateApplicationTimeoutsRequestProto>();
  std::string_view wanted;
  for (const auto& entry : in.application_timeouts()) wanted = entry.expire_time();
  reply_once_durable<proto::UpdateApplicationTimeoutsResponseProto>(
      service, call, service.client().set_expiry(request.caller, read(in.application_id()), wanted),
      [](const auto& out, const std::string& expiry) {
        const auto entry = out.application_timeouts();
        entry.application_timeout_type(proto::ApplicationTimeoutTypeProto::APP_TIMEOUT_LIFETIME);
        entry.expire_time(expiry);
      });
}

void signal_container(service::Service& service, const Request& request, const Call& call) {
  const auto in = request.as<proto::SignalContainerRequestProto>();
  call.reply(service.client().signal(request.caller, read(in.container_id()), same_number<core::Signal>(in.command())));
}

void issue_delegation_token(service::Service& service, const Request& request, const Call& call) {
  const auto in = request.as<proto::GetDelegationTokenRequestProto>();
  reply_once_durable<proto::GetDelegationTokenResponseProto>(
      service, call, service.client().issue_delegation_token(request.caller, in.renewer()),
      [](const auto& out, const security::Token& token) { write_token(out.token(), token); });
}

void renew_delegation_token(service::Service& service, const Request& request, const Call& call) {
  const auto token = request.as<proto::RenewDelegationTokenRequestProto>().token();
  reply_once_durable<proto::RenewDelegationTokenResponseProto>(
      service, call, service.client().renew_delegation_token(request.caller, token.identifier(), token.password()),
      [](const auto& out, Time expiry) { out.new_expiry_time(millis(expiry)); });
}

void cancel_delegation_token(service::Service& service, const Request& request, const Call& call) {
  const auto token = request.as<proto::CancelDelegationTokenRequestProto>().token();
  reply_once_durable(service, call, service.client().cancel_delegation_token(request.caller, token.identifier()));
}

}  // namespace

Protocol client_protocol(service::Service& service) {
  Protocol protocol{"org.apache.hadoop.yarn.api.ApplicationClientProtocolPB"};
  add_client_queries(protocol, service);
  add_methods(protocol, service,
              {
                  {"getNewApplication", new_application},
                  {"submitApplication", submit_application},
                  {"forceKillApplication", kill_application},
                  {"failApplicationAttempt", fail_attempt},
                  {"moveApplicationAcrossQueues", move_application},
                  {"updateApplicationPriority", update_priority},
                  {"updateApplicationTimeouts", update_timeouts},
                  {"signalToContainer", signal_container},
                  {"getDelegationToken", issue_delegation_token},
                  {"renewDelegationToken", renew_delegation_token},
                  {"cancelDelegationToken", cancel_delegation_token},
              });
  add_refusals(protocol,
               {"getNewReservation", "submitReservation", "updateReservation", "deleteReservation", "listReservations"},
               {ErrorCode::kUnsupported, "Bobbin has no reservation system."});
  add_refusals(protocol, {"getResourceProfiles", "getResourceProfile"},
               {ErrorCode::kFeatureDisabled, "Bobbin has no resource profiles."});
  identify_callers(protocol, service);
  protocol.check_token = [&service](std::string_view identifier) -> Result<TokenHolder> {
    const auto delegate = service.client().identify_delegate(identifier);
    if (!delegate) return delegate.error();
    TokenHolder holder{.password = delegate->password};
    holder.peer.identity = {delegate->owner, delegate->real_user};
    return holder;
  };
  return protocol;
}

}  // namespace bobbin::rpc

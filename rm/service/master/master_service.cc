#include "rm/service/master/master_service.h"

#include <algorithm>
#include <cmath>

#include "rm/core/applications/attempt_life.h"
#include "rm/service/context.h"
#include "rm/service/limits.h"
#include "rm/service/master/allocate_reply.h"
#include "rm/service/master/allocate_request.h"
#include "rm/service/master/launching.h"
#include "rm/service/master/prefetch.h"

namespace bobbin::service {
namespace {

Error attempt_is_gone(const AttemptId& attempt, ErrorCode code = ErrorCode::kAttemptNotFound) {
  return {code, "The attempt " + to_string(attempt) + " has ended, or was never known to this server."};
}

Error not_registered(const AttemptId& attempt) {
  return {ErrorCode::kMasterNotRegistered, "The master of " + to_string(attempt) + " must register first."};
}

/// Stock clients read the two numbers out of this.
Error wrong_response_id(const AttemptId& attempt, int32_t expected, int32_t given) {
  return {ErrorCode::kInvalidMasterRequest, "The master of " + to_string(attempt) +
                                                " is out of step: expect responseId to be " + std::to_string(expected) +
                                                " but get " + std::to_string(given)};
}

Result<void> check_tracking_url(std::string_view url) {
  if (url.size() > kMaxTextBytes) return over_limit("The tracking URL", url.size(), "bytes", kMaxTextBytes);
  return {};
}

bool awaits_stored_finish(const Context& context, const AttemptId& attempt) {
  const core::AppHandle handle = context.cluster.find(attempt.application);
  if (!handle || !context.recorder.has_unsaved_outcome(attempt.application)) return false;
  const core::Application& application = context.cluster.applications[handle];
  return application.state == core::AppState::kFinished && application.attempt_id() == attempt;
}

void list_kept_containers(Context& context, core::Application& application, MasterRegistrationReply& reply, Time now) {
  for (const ContainerKey key : context.scheduler().application(application.scheduled).containers) {
    const core::Container& container = context.cluster.containers[key];
    if (context.scheduler().container(key).is_master || container.state == core::ContainerState::kAllocated) continue;
    const core::NodeRef& node = reply.kept_containers.emplace_back(make_grant(context, key, now)).node;
    if (application.tenancy.introduced.insert(container.node)) {
      reply.node_tokens.push_back(
          {node, context.tokens.node_token(application.attempt_id(), node->id, application.submission->user)});
    }
  }
  std::ranges::sort(reply.kept_containers, {}, &Grant::id);
}

}  // namespace

Result<security::MasterIdentity> MasterService::identify(std::string_view token_identifier) const {
  Result<security::MasterIdentity> identity = context_.tokens.identify_master(token_identifier);
  if (!identity || context_.cluster.find(identity->attempt)) return identity;
  // A master that has unregistered keeps asking until that is stored, and must not take a refusal for the answer.
  if (awaits_stored_finish(context_, identity->attempt)) return identity;
  return attempt_is_gone(identity->attempt, ErrorCode::kInvalidToken);
}

Result<MasterRegistrationReply> MasterService::register_master(const MasterCaller& caller,
                                                               const MasterRegistration& registration) {
  const core::AppHandle handle = context_.cluster.find(caller.attempt);
  if (!handle) return attempt_is_gone(caller.attempt, ErrorCode::kInvalidMasterRequest);
  core::Application& application = context_.cluster.applications[handle];
  const core::Submission& submission = *application.submission;
  if (application.attempt().state == core::AttemptState::kScheduled) {
    return Error{ErrorCode::kInvalidMasterRequest,
                 "This master of " + to_string(caller.attempt) + " was given up when the server restarted."};
  }
  // An unmanaged master that keeps its containers may restart within its attempt. Stock clients match the message.
  if (context_.sessions[handle] && !(submission.unmanaged && submission.keep_containers)) {
    return Error{ErrorCode::kInvalidMasterRequest,
                 "Application Master is already registered : " + to_string(application.id())};
  }
  if (registration.host.size() > kMaxNameBytes) {
    return over_limit("The master's host", registration.host.size(), "bytes", kMaxNameBytes);
  }
  if (Result<void> checked = check_tracking_url(registration.tracking_url); !checked) return checked.error();

  const Time now = context_.now();
  core::register_master(context_.cluster, handle, registration.host, registration.rpc_port, registration.tracking_url,
                        now);
  context_.sessions.edit(handle) =
      std::make_unique<MasterSession>(MasterSession{.node_key_id = context_.tokens.node_keys().current().id()});

  const scheduler::Scheduler& scheduler = context_.scheduler();
  MasterRegistrationReply reply{
      .queue = application.queue,
      .maximum_allocation = scheduler.maximum_allocation(scheduler.application(application.scheduled).queue, now),
      .view_acl = submission.view_acl,
      .modify_acl = submission.modify_acl,
      .counts_vcores = scheduler.spec().calculator.dominant()};
  if (submission.keep_containers) list_kept_containers(context_, application, reply, now);
  context_.conclude(now);
  return reply;
}

Result<const AllocateReply*> MasterService::allocate(const MasterCaller& caller, const AllocateRequest& request) {
  core::Cluster& cluster = context_.cluster;
  prefetch_allocate(context_, caller.attempt.application);
  const core::AppHandle handle = cluster.find(caller.attempt);
  if (!handle) return attempt_is_gone(caller.attempt);
  MasterSession* session = context_.sessions[handle].get();
  if (session == nullptr) return not_registered(caller.attempt);

  const Time now = context_.now();
  core::Attempt& attempt = cluster.applications[handle].attempt();
  const bool running = attempt.state == core::AttemptState::kRunning;
  if (running) core::note_master_alive(cluster, handle, now);
  const int32_t last_id = session->reply.response_id;
  if (next_response_id(request.response_id) == last_id) return &session->reply;
  if (request.response_id != last_id) return wrong_response_id(caller.attempt, last_id, request.response_id);

  std::vector<UpdateError> update_errors;
  if (running) {
    attempt.progress = std::isnan(request.progress) ? 0 : std::clamp(request.progress, 0.0F, 1.0F);
    if (request.tracking_url) {
      if (Result<void> checked = check_tracking_url(*request.tracking_url); !checked) return checked.error();
      attempt.tracking_url = *request.tracking_url;
    }
    const Result<void> taken = take_request(context_, handle, request, update_errors, now);
    if (!taken || !attempt.complaint.empty()) attempt.complaint = taken ? "" : taken.error().message;
    context_.conclude(now);
    if (!taken) return taken.error();
    // It may have released its own container.
    if (!cluster.find(caller.attempt)) return attempt_is_gone(caller.attempt);
  }

  write_reply(context_, handle, caller, *session, now);
  session->reply.update_errors = std::move(update_errors);
  context_.arm_timer();
  return &session->reply;
}

Result<void> MasterService::finish(const MasterCaller& caller, const MasterFinish& finish) {
  core::Cluster& cluster = context_.cluster;
  const core::AppHandle known = cluster.find(caller.attempt.application);
  if (known && core::is_over(cluster.applications[known].state)) return {};
  const core::AppHandle handle = cluster.find(caller.attempt);
  if (!handle) return attempt_is_gone(caller.attempt, ErrorCode::kInvalidMasterRequest);
  if (!context_.sessions[handle]) return not_registered(caller.attempt);
  if (Result<void> checked = check_tracking_url(finish.tracking_url); !checked) return checked;

  const Time now = context_.now();
  core::unregister_master(cluster, handle, finish.status, finish.diagnostics, finish.tracking_url, now);
  context_.conclude(now);
  return {};
}

}  // namespace bobbin::service

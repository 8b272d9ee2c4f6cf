#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "rm/core/applications/submission.h"
#include "rm/core/states.h"
#include "rm/security/delegation_tokens.h"
#include "rm/service/access/caller.h"
#include "rm/service/client/expiry_text.h"
#include "rm/service/seams.h"

namespace bobbin::service {

struct Context;

struct NewApplication {
  ApplicationId id;
  Resource maximum_allocation;
};

/// What users do to applications. `Reports` answers their questions.
class ClientService {
 public:
  explicit ClientService(Context& context) : context_(context) {}

  NewApplication new_application();
  /// Succeeds for an id that is known already, and also where the queue turns the application down: it then shows as
  /// FAILED.
  void submit(const Caller& caller, core::Submission submission, Done<Result<void>> done);
  /// On success the application is over.
  Result<void> kill(const Caller& caller, const ApplicationId& id, std::string_view diagnostics);
  Result<void> fail_attempt(const Caller& caller, const AttemptId& id);
  Result<void> move(const Caller& caller, const ApplicationId& id, std::string_view queue);
  /// Gives the priority that the application now has.
  Result<int32_t> set_priority(const Caller& caller, const ApplicationId& id, int32_t priority);
  /// `expiry` is as `format_expiry` writes it. Gives the expiry that the application now has, in the same form.
  Result<std::string> set_expiry(const Caller& caller, const ApplicationId& id, std::string_view expiry);
  Result<void> signal(const Caller& caller, const ContainerId& id, core::Signal signal);

  Result<security::Token> issue_delegation_token(const Caller& caller, std::string_view renewer);
  Result<Time> renew_delegation_token(const Caller& caller, std::string_view identifier, std::string_view password);
  Result<void> cancel_delegation_token(const Caller& caller, std::string_view identifier);
  /// For a front end that authenticates the holder of a delegation token.
  Result<security::DelegationIdentity> identify_delegate(std::string_view identifier) const;

 private:
  Context& context_;
};

}  // namespace bobbin::service

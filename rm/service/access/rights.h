#pragma once

#include <cstdint>

#include "rm/service/context.h"

namespace bobbin::service {

enum class Right : uint8_t { kView, kModify };

inline scheduler::Requester requester(const Caller& caller) { return {caller.user, caller.groups, caller.real_user}; }

/// `yarn.admin.acl` holds even while other ACLs are off.
bool is_admin(const Context& context, const Caller& caller);
Result<void> require_admin(const Context& context, const Caller& caller);

/// The owner, an administrator of the cluster or of its queue, or someone that the application's own ACL names.
bool has_right(const Context& context, const Caller& caller, const core::Application& application, Right right);

Result<core::AppHandle> find_application(const Context& context, const ApplicationId& id);
/// Also fails if the caller lacks the right.
Result<core::AppHandle> find_application(const Context& context, const ApplicationId& id, const Caller& caller,
                                         Right right);
/// Among those that the application remembers.
Result<const core::Attempt*> find_attempt(const core::Application& application, const AttemptId& id);

}  // namespace bobbin::service

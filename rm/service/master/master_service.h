#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rm/core/applications/submission.h"
#include "rm/core/containers/container_exit.h"
#include "rm/security/token_authority.h"
#include "rm/service/master/grant.h"
#include "rm/service/reports/report_types.h"
#include "rm/service/reused_list.h"
#include "scheduler/model/result.h"

namespace bobbin::service {

struct Context;

/// A master that has proved to hold its token.
struct MasterCaller {
  AttemptId attempt;
  /// The key that signed the token.
  int32_t key_id = 0;
};

struct MasterRegistration {
  std::string host;
  int32_t rpc_port = 0;
  std::string tracking_url;
};

struct MasterRegistrationReply {
  std::string queue;
  Resource maximum_allocation;
  std::optional<std::string> view_acl, modify_acl;
  /// Whether the scheduler counts vcores as well as memory.
  bool counts_vcores = false;
  /// From earlier attempts.
  std::vector<Grant> kept_containers;
  std::vector<NodeToken> node_tokens;
};

/// The numbers are those of Hadoop's protobuf enum.
enum class UpdateKind : uint8_t { kIncrease, kDecrease, kPromote, kDemote };

struct UpdateRequest {
  ContainerId id;
  int32_t version = 0;
  UpdateKind kind = UpdateKind::kIncrease;
  std::optional<Resource> size;
};

struct UpdateError {
  UpdateRequest request;
  /// One of Hadoop's codes, which stock clients match on.
  std::string_view reason;
  int32_t current_version = -1;
};

struct UpdatedContainer {
  UpdateKind kind = UpdateKind::kIncrease;
  Grant container;
};

struct AllocateRequest {
  int32_t response_id = 0;
  float progress = 0;
  std::vector<core::ResourceRequest> asks;
  std::vector<ContainerId> releases;
  std::vector<std::string> blacklist_additions;
  std::vector<std::string> blacklist_removals;
  std::vector<UpdateRequest> updates;
  std::optional<std::string> tracking_url;
  /// Whether it carries placement constraints, which are refused.
  bool has_scheduling_requests = false;
};

/// Containers that will be preempted unless the master gives up as much by itself.
struct PreemptionWarning {
  std::vector<ContainerId> containers;
  /// The same amount, in containers of the minimum size.
  core::ResourceRequest amount;
};

struct AllocateReply {
  int32_t response_id = 0;
  int32_t cluster_nodes = 0;
  int32_t priority = 0;
  Resource headroom;
  ReusedList<Grant> allocated;
  std::vector<core::ContainerExit> completed;
  ReusedList<NodeToken> node_tokens;
  std::vector<NodeReport> updated_nodes;
  std::vector<UpdatedContainer> updated_containers;
  std::vector<UpdateError> update_errors;
  std::optional<PreemptionWarning> preemption;
  /// Set while the caller's token is not signed with the newest key.
  std::optional<security::Token> master_token;
};

struct MasterFinish {
  core::FinalStatus status = core::FinalStatus::kUndefined;
  std::string diagnostics;
  std::string tracking_url;
};

/// What application masters do.
class MasterService {
 public:
  explicit MasterService(Context& context) : context_(context) {}

  /// For a front end that authenticates a master. Fails with kInvalidToken unless the attempt lives.
  Result<security::MasterIdentity> identify(std::string_view token_identifier) const;

  Result<MasterRegistrationReply> register_master(const MasterCaller& caller, const MasterRegistration& registration);
  /// The reply is good until the next call to the service.
  Result<const AllocateReply*> allocate(const MasterCaller& caller, const AllocateRequest& request);
  /// On success the master is unregistered.
  Result<void> finish(const MasterCaller& caller, const MasterFinish& finish);

 private:
  Context& context_;
};

}  // namespace bobbin::service

#include "rm/security/token_authority.h"

#include <algorithm>

#include "rm/proto/model.h"
#include "rm/proto/schema/security.pb.h"

namespace bobbin::security {
namespace {

/// `fill` writes the identifier. A NodeManager encodes it anew before checking it, so its fields must go in the order
/// of their numbers.
template <typename Identifier>
void sign(Token& token, TokenKind kind, std::string_view service, const MasterKey& key, const auto& fill) {
  thread_local proto::Buffer identifier;
  identifier.clear();
  fill(typename Identifier::Out(identifier));
  token.kind = kind;
  token.identifier = identifier.view();
  token.password = key.sign(identifier.view());
  token.service = service;
}

void write_claims(const proto::ContainerTokenIdentifierProto::Out& out, const ContainerClaims& claims,
                  const TokenSettings& settings, int32_t key_id, Time now) {
  write(out.container_id(), claims.id);
  out.nm_host_addr(claims.node);
  out.app_submitter(claims.user);
  write(out.resource(), claims.resource, settings.resource_types);
  out.expiry_time_stamp((now + settings.container_token_lifetime).time_since_epoch().count());
  out.master_key_id(key_id);
  out.rm_identifier(settings.rm_identifier);
  out.priority().priority(claims.priority);
  out.creation_time(claims.created.time_since_epoch().count());
  if (!claims.log_aggregation_context.empty()) out.log_aggregation_context(claims.log_aggregation_context);
  out.node_label_expression(claims.label);
  out.container_type(claims.is_master ? proto::ContainerTypeProto::APPLICATION_MASTER
                                      : proto::ContainerTypeProto::TASK);
  out.execution_type(proto::ExecutionTypeProto::GUARANTEED);
  out.version(claims.version);
  out.allocation_request_id(claims.allocation_request_id);
  for (const std::string& tag : claims.allocation_tags) out.allocation_tags(tag);
}

}  // namespace

TokenAuthority::TokenAuthority(TokenSettings settings, Time now)
    : settings_(std::move(settings)),
      master_keys_(settings_.master_keys, now),
      node_keys_(settings_.node_keys, now),
      container_keys_(settings_.container_keys, now) {}

void TokenAuthority::advance(Time now) {
  for (RollingKey* keys : {&master_keys_, &node_keys_, &container_keys_}) keys->advance(now);
}

Time TokenAuthority::next_deadline() const {
  return std::min({master_keys_.next_deadline(), node_keys_.next_deadline(), container_keys_.next_deadline()});
}

Token TokenAuthority::master_token(const AttemptId& attempt) const {
  const MasterKey& key = master_keys_.newest();
  Token token;
  sign<proto::AMRMTokenIdentifierProto>(token, TokenKind::kMaster, "", key, [&](const auto& out) {
    write(out.app_attempt_id(), attempt);
    out.key_id(key.id());
  });
  return token;
}

Token TokenAuthority::node_token(const AttemptId& attempt, const NodeId& node, std::string_view user) const {
  Token token;
  sign_node(attempt, node, to_string(node), user, token);
  return token;
}

void TokenAuthority::sign_node(const AttemptId& attempt, const NodeId& node, std::string_view node_text,
                               std::string_view user, Token& token) const {
  const MasterKey& key = node_keys_.current();
  sign<proto::NMTokenIdentifierProto>(token, TokenKind::kNode, node_text, key, [&](const auto& out) {
    write(out.app_attempt_id(), attempt);
    write(out.node_id(), node);
    out.app_submitter(user);
    out.key_id(key.id());
  });
}

void TokenAuthority::sign_container(const ContainerClaims& claims, Time now, Token& token) const {
  const MasterKey& key = container_keys_.current();
  sign<proto::ContainerTokenIdentifierProto>(token, TokenKind::kContainer, claims.node, key, [&](const auto& out) {
    write_claims(out, claims, settings_, key.id(), now);
  });
}

Result<MasterIdentity> TokenAuthority::identify_master(std::string_view identifier) const {
  MasterIdentity identity;
  try {
    const proto::AMRMTokenIdentifierProto::In in(identifier);
    identity = {read(in.app_attempt_id()), in.key_id()};
  } catch (const proto::Malformed&) {
    return Error{ErrorCode::kInvalidToken, "The token is not an AMRM token."};
  }
  for (const MasterKey* key : {&master_keys_.current(), &master_keys_.newest()}) {
    if (key->id() != identity.key_id) continue;
    identity.password = key->sign(identifier);
    return identity;
  }
  return Error{ErrorCode::kInvalidToken, "The AMRM token of " + to_string(identity.attempt) +
                                             " was signed with a key that is no longer in use, or by another server."};
}

}  // namespace bobbin::security

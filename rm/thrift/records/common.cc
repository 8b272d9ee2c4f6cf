#include "rm/thrift/records/common.h"

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <cctype>
#include <cmath>
#include <limits>

#include "rm/thrift/transport/refusal.h"
#include "scheduler/model/text.h"

namespace bobbin::thrift {
namespace {

/// Memory and vcores have fields of their own.
constexpr std::size_t kFirstCustomType = kVcores + 1;

template <typename Id>
Id parsed_id(std::optional<Id> id, const std::string& text, std::string_view example) {
  if (!id) throw Refusal(idl::Reason::BAD_ARGUMENT, quote(text) + " is not an id like " + std::string(example) + '.');
  return std::move(*id);
}

}  // namespace

ApplicationId read_application_id(const std::string& text) {
  return parsed_id(parse_application_id(text), text, "application_1700000000000_0001");
}

AttemptId read_attempt_id(const std::string& text) {
  return parsed_id(parse_attempt_id(text), text, "appattempt_1700000000000_0001_000001");
}

ContainerId read_container_id(const std::string& text) {
  return parsed_id(parse_container_id(text), text, "container_1700000000000_0001_01_000001");
}

NodeId read_node_id(const std::string& text) { return parsed_id(parse_node_id(text), text, "HOST:PORT"); }

Resource read_size(const idl::Resource& size, const ResourceTypes& types) {
  Resource read(size.memory_mb, size.vcores);
  for (const auto& [name, amount] : size.custom) {
    const std::optional<std::size_t> type = types.find(name);
    if (!type || *type < kFirstCustomType) {
      throw Refusal(idl::Reason::BAD_RESOURCE, quote(name) + " is not one of the types in yarn.resource-types.");
    }
    read[*type] = amount;
  }
  return read;
}

core::ResourceRequest read_ask(const idl::Ask& ask, const ResourceTypes& types) {
  return {.priority = ask.priority,
          .request_id = ask.request_id,
          .place = ask.place.empty() ? std::string(core::kAnyHost) : ask.place,
          .size = read_size(ask.size, types),
          .count = ask.count,
          .relax_locality = !ask.strict,
          .label = value_if(ask.__isset.label, std::string(trim(ask.label)))};
}

float read_float(double number) {
  if (std::abs(number) <= std::numeric_limits<float>::max()) return static_cast<float>(number);
  throw Refusal(idl::Reason::BAD_ARGUMENT, "A number is not finite, or is far too large.");
}

idl::Resource to_idl(const Resource& size, const ResourceTypes& types) {
  idl::Resource out;
  out.memory_mb = size.memory_mb();
  out.vcores = size.vcores();
  for (std::size_t type = kFirstCustomType; type < types.size(); ++type) {
    if (size[type] != 0) out.custom[types.list[type].name] = size[type];
  }
  return out;
}

idl::Container to_idl(const service::Grant& grant, const ResourceTypes& types) {
  idl::Container out;
  out.id = to_string(grant.id);
  out.node = grant.node->text;
  out.node_http_address = grant.node->http;
  out.size = to_idl(grant.size, types);
  out.priority = grant.priority;
  out.request_id = grant.request_id;
  out.version = grant.version;
  out.token = to_idl(grant.token);
  return out;
}

idl::Token to_idl(const security::Token& token) {
  idl::Token out;
  out.kind = kind_name(token.kind);
  out.identifier = token.identifier;
  out.password = token.password.view();
  out.service_name = token.service;
  return out;
}

idl::Utilization to_idl(const core::Utilization& utilization) {
  idl::Utilization out;
  out.physical_mb = utilization.physical_mb;
  out.virtual_mb = utilization.virtual_mb;
  out.vcores = utilization.cpu;
  return out;
}

std::string secret_of(const security::Token& master_token) {
  return boost::algorithm::hex_lower(std::string(master_token.password.view()) + master_token.identifier);
}

std::optional<security::Token> token_in(const std::string& secret) {
  security::Token token{.kind = security::TokenKind::kMaster};
  auto& password = token.password.bytes;
  const bool is_hex = std::ranges::all_of(secret, [](unsigned char digit) { return std::isxdigit(digit) != 0; });
  if (!is_hex || secret.size() % 2 != 0 || secret.size() / 2 < password.size()) return std::nullopt;
  const std::string bytes = boost::algorithm::unhex(secret);
  bytes.copy(password.data(), password.size());
  token.identifier = bytes.substr(password.size());
  return token;
}

void check_enum(std::string_view name, int number, int first, int last) {
  if (number >= first && number <= last) return;
  throw Refusal(idl::Reason::BAD_ARGUMENT, std::to_string(number) + " is not a value of " + std::string(name) + '.');
}

}  // namespace bobbin::thrift

#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bobbin_types.h"
#include "rm/core/applications/submission.h"
#include "rm/core/nodes/node_address.h"
#include "rm/service/master/grant.h"
#include "scheduler/model/resource_types.h"

namespace bobbin::thrift {

// The records that several kinds of caller share. Each `read_` function throws a `Refusal` for a meaningless value.

ApplicationId read_application_id(const std::string& text);
AttemptId read_attempt_id(const std::string& text);
ContainerId read_container_id(const std::string& text);
NodeId read_node_id(const std::string& text);
Resource read_size(const idl::Resource& size, const ResourceTypes& types);
core::ResourceRequest read_ask(const idl::Ask& ask, const ResourceTypes& types);
float read_float(double number);

idl::Resource to_idl(const Resource& size, const ResourceTypes& types);
idl::Container to_idl(const service::Grant& grant, const ResourceTypes& types);
idl::Token to_idl(const security::Token& token);
idl::Utilization to_idl(const core::Utilization& utilization);
inline idl::Timestamp to_idl(Time time) { return time.time_since_epoch().count(); }

/// An attempt's secret is its AMRM token: the password and then the identifier, in hexadecimal.
std::string secret_of(const security::Token& master_token);
std::optional<security::Token> token_in(const std::string& secret);

/// Between two enums that share their numbers.
template <typename To, typename From>
constexpr To same_number(From value) {
  return static_cast<To>(static_cast<int>(value));
}

void check_enum(std::string_view name, int number, int first, int last);

/// Thrift lets any number pass for an enum.
template <typename To, typename From>
To read_enum(std::string_view name, const From& value, From first, From last) {
  // Read as its bytes, since a value outside the enum may not be loaded as one.
  check_enum(name, std::bit_cast<int32_t>(value), first, last);
  return same_number<To>(value);
}

template <typename Value>
std::optional<Value> value_if(bool is_set, const Value& value) {
  return is_set ? std::optional(value) : std::nullopt;
}

/// What `convert` makes of each value.
template <typename Values, typename Convert>
auto each(const Values& values, Convert convert) {
  std::vector<decltype(convert(*values.begin()))> converted;
  converted.reserve(values.size());
  for (const auto& value : values) converted.push_back(convert(value));
  return converted;
}

template <typename Ids>
std::vector<std::string> id_texts(const Ids& ids) {
  return each(ids, [](const auto& id) { return to_string(id); });
}

}  // namespace bobbin::thrift

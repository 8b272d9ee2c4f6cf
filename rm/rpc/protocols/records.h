#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rm/core/applications/submission.h"
#include "rm/proto/model.h"
#include "rm/service/master/grant.h"
#include "rm/service/reports/report_types.h"

namespace bobbin::rpc {

// Records that several protocols carry.

inline int64_t millis(Time time) { return time.time_since_epoch().count(); }

/// For the service's enums, which have the numbers of Hadoop's.
template <typename To, typename From>
constexpr To same_number(From value) {
  return static_cast<To>(value);
}

/// Makes `values` as long as `entries`, and has `read_one(entry, value)` overwrite each, reusing its memory.
template <typename Value>
void read_each(const auto& entries, std::vector<Value>& values, const auto& read_one) {
  std::size_t count = 0;
  for (const auto& entry : entries) {
    if (count == values.size()) values.emplace_back();
    read_one(entry, values[count++]);
  }
  values.resize(count);
}

std::vector<std::string> read_texts(const proto::Repeated<std::string_view>& texts);
std::optional<std::string> text_if(bool is_present, std::string_view text);
/// Overwrites every field.
void read_ask(const proto::ResourceRequestProto::In& in, const ResourceTypes& types, core::ResourceRequest& ask);

void write_token(const proto::TokenProto::Out& out, const security::Token& token);
void write_grant(const proto::ContainerProto::Out& out, const service::Grant& grant, const ResourceTypes& types);
void write_resource_type(const proto::ResourceTypeInfoProto::Out& out, const ResourceType& type);
void write_node_report(const proto::NodeReportProto::Out& out, const service::NodeReport& node,
                       const ResourceTypes& types);

}  // namespace bobbin::rpc

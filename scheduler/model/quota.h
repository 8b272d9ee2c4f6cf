#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "scheduler/model/resource.h"

namespace bobbin {

enum class QuotaKind : uint8_t { kUser, kGroup };

/// "user" or "group", as in the keys `user-quota` and `group-quota`.
constexpr std::string_view to_string(QuotaKind kind) { return kind == QuotaKind::kUser ? "user" : "group"; }

/// The name that stands for each user, or for one pool of all groups, without an entry of their own.
inline constexpr std::string_view kQuotaWildcard = "*";

/// An absolute limit on one user or group, over a queue's subtree and all partitions.
struct Quota {
  /// `kMaxAmount` for each type that is not listed.
  std::optional<Resource> max_resources;
  /// 0 is no limit.
  std::optional<int32_t> max_applications;

  bool operator==(const Quota&) const = default;
};

/// By the name of the user or group, in alphabetical order.
using Quotas = std::map<std::string, Quota, std::less<>>;

}  // namespace bobbin

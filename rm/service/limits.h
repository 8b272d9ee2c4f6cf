#pragma once

#include <cstddef>
#include <string_view>

#include "scheduler/model/result.h"

namespace bobbin::service {

// What one caller can make the service keep. Beyond a limit the call is refused, unless it says otherwise here.

/// A user, a host, a rack or a node's version.
inline constexpr std::size_t kMaxNameBytes = 1024;
/// An application's name, a queue's path, an ACL, a tracking URL or a log aggregation context. A node's health report
/// and the reason for a kill are cut to this.
inline constexpr std::size_t kMaxTextBytes = std::size_t{64} << 10;
inline constexpr std::size_t kMaxLaunchContextBytes = std::size_t{16} << 20;
inline constexpr std::size_t kMaxMasterRequests = 10'000;
/// For each attempt.
inline constexpr std::size_t kMaxBlacklistEntries = 100'000;
/// Waiting for one node's next heartbeat.
inline constexpr std::size_t kMaxSignalsPerNode = 1000;
/// Registered at one time.
inline constexpr int kMaxNodes = 200'000;
/// Ever named, the removed ones included.
inline constexpr std::size_t kMaxLabels = 4096;
inline constexpr std::size_t kMaxLabelledHosts = 200'000;
inline constexpr std::size_t kMaxWaitingRefreshes = 64;
/// Users whose groups are cached; the cache starts afresh beyond this.
inline constexpr std::size_t kMaxCachedUsers = 100'000;

/// "The application's name has 70,000 bytes; the limit is 65,536."
Error over_limit(std::string_view what, std::size_t size, std::string_view unit, std::size_t limit);
/// At most `limit` bytes, cut between UTF-8 characters.
std::string_view cut_text(std::string_view text, std::size_t limit);

}  // namespace bobbin::service

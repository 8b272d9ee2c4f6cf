#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scheduler/model/ids.h"
#include "scheduler/model/resource.h"
#include "scheduler/model/time.h"

namespace bobbin::core {

inline constexpr std::string_view kAnyHost = "*";

/// How many containers of one kind are wanted in one place, as a client words it.
struct ResourceRequest {
  int32_t priority = 0;
  int64_t request_id = -1;
  /// A host, a rack or `kAnyHost`.
  std::string place{kAnyHost};
  Resource size;
  int32_t count = 0;
  bool relax_locality = true;
  bool opportunistic = false;
  /// Unset takes the application's label, else the queue's default. Empty is the default partition.
  std::optional<std::string> label;
};

using TextPairs = std::vector<std::pair<std::string, std::string>>;

/// A file that a node fetches before it starts a container.
struct LocalResource {
  // The numbers are those of Hadoop's protobuf enums.
  enum class Type : uint8_t { kArchive = 1, kFile, kPattern };
  enum class Visibility : uint8_t { kPublic = 1, kPrivate, kApplication };

  std::string name;
  /// The parts of its URL. Empty ones, and a port of -1, are absent.
  std::string scheme, user_info, host;
  int32_t port = -1;
  std::string file;
  Type type = Type::kFile;
  Visibility visibility = Visibility::kApplication;
  int64_t size = 0;
  int64_t timestamp = 0;
  std::string pattern;
};

/// How a node starts a master. Only a launcher looks inside. Hadoop's RPC fills `encoded` alone; other front ends
/// leave it empty and fill the rest.
struct LaunchContext {
  /// A whole ContainerLaunchContextProto.
  std::string encoded;

  std::vector<std::string> commands;
  TextPairs environment;
  std::vector<LocalResource> local_resources;
  /// Values are bytes.
  TextPairs service_data;
  /// Hadoop's Credentials format.
  std::string credentials;
};

/// What a client asks for. It never changes once it is accepted, so reports share it.
struct Submission {
  ApplicationId id;
  /// The service sets these two from the caller.
  std::string user;
  std::vector<std::string> groups;
  std::string name = "N/A";
  std::string type = "YARN";
  /// The service lowers their case, sorts them and drops repeats.
  std::vector<std::string> tags;
  /// As asked for. Reports say where the application really is.
  std::string queue = "default";
  std::optional<int32_t> priority;
  std::optional<std::string> label;

  bool unmanaged = false;
  /// The master's container: `master_requests` if there are any, else `master_size` anywhere.
  std::vector<ResourceRequest> master_requests;
  std::optional<Resource> master_size;
  /// Zero or less takes the configured number.
  int32_t max_attempts = 0;
  /// If positive, failures older than this do not count against `max_attempts`.
  Duration failure_validity{-1};
  bool keep_containers = false;
  std::optional<int64_t> lifetime_seconds;

  /// Hadoop's ACL syntax, from the launch context.
  std::optional<std::string> view_acl, modify_acl;
  /// The service moves this to where it can be dropped when the application ends.
  std::shared_ptr<const LaunchContext> launch;
  /// A whole LogAggregationContextProto, which every container token repeats.
  std::optional<std::string> log_context;
  /// Whether it names a reservation, which is refused.
  bool has_reservation = false;
};

}  // namespace bobbin::core

#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace bobbin {

// The ids that clients see. `hash_value` lets Boost's containers hash them.

struct ApplicationId {
  /// When the server that issued the id became active, in ms.
  int64_t cluster_timestamp = 0;
  int32_t sequence = 0;

  auto operator<=>(const ApplicationId&) const = default;
};

struct AttemptId {
  ApplicationId application;
  int32_t number = 0;

  auto operator<=>(const AttemptId&) const = default;
};

struct ContainerId {
  static constexpr int kEpochShift = 40;

  AttemptId attempt;
  /// The epoch, shifted, plus a count from 1 for each attempt.
  int64_t number = 0;

  auto operator<=>(const ContainerId&) const = default;
};

struct NodeId {
  std::string host;
  int32_t port = 0;

  auto operator<=>(const NodeId&) const = default;
};

std::string to_string(const ApplicationId& id);
std::string to_string(const AttemptId& id);
std::string to_string(const ContainerId& id);
std::string to_string(const NodeId& id);

std::optional<ApplicationId> parse_application_id(std::string_view text);
std::optional<AttemptId> parse_attempt_id(std::string_view text);
std::optional<ContainerId> parse_container_id(std::string_view text);
std::optional<NodeId> parse_node_id(std::string_view text);

inline std::size_t hash_value(const ApplicationId& id) {
  return (static_cast<std::size_t>(id.cluster_timestamp) * 0x9E3779B97F4A7C15) + static_cast<uint32_t>(id.sequence);
}
inline std::size_t hash_value(const AttemptId& id) {
  return (hash_value(id.application) * 1021) + static_cast<uint32_t>(id.number);
}
inline std::size_t hash_value(const ContainerId& id) {
  return (hash_value(id.attempt) * 0x9E3779B97F4A7C15) + static_cast<std::size_t>(id.number);
}
inline std::size_t hash_value(const NodeId& id) {
  return (std::hash<std::string>()(id.host) * 65599) + static_cast<uint32_t>(id.port);
}

}  // namespace bobbin

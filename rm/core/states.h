#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace bobbin::core {

// The states that clients see. Enumerators have the numbers of Hadoop's protobuf enums.

enum class AppState : uint8_t { kNew = 1, kNewSaving, kSubmitted, kAccepted, kRunning, kFinished, kFailed, kKilled };

enum class AttemptState : uint8_t {
  kNew = 1,
  kSubmitted,
  kScheduled,
  kAllocatedSaving,
  kAllocated,
  kLaunched,
  kFailed,
  kRunning,
  kFinishing,
  kFinished,
  kKilled,
};

enum class FinalStatus : uint8_t { kUndefined, kSucceeded, kFailed, kKilled, kEnded };

enum class NodeState : uint8_t {
  kNew = 1,
  kRunning,
  kUnhealthy,
  kDecommissioned,
  kLost,
  kRebooted,
  kDecommissioning,
  kShutdown,
};

enum class LogAggregation : uint8_t {
  kDisabled = 1,
  kNotStarted,
  kRunning,
  kSucceeded,
  kFailed,
  kTimedOut,
  kRunningWithFailure,
};

enum class NodeUpdate : uint8_t { kUsable, kUnusable, kDecommissioning };
enum class Signal : uint8_t { kThreadDump = 1, kGracefulShutdown, kForcefulShutdown };

constexpr bool is_over(AppState state) { return state >= AppState::kFinished; }
constexpr bool is_over(AttemptState state) {
  return state == AttemptState::kFailed || state >= AttemptState::kFinished;
}
/// Whether a node in this state is registered and may heartbeat.
constexpr bool is_active(NodeState state) {
  return state == NodeState::kRunning || state == NodeState::kUnhealthy || state == NodeState::kDecommissioning;
}

/// Hadoop's spelling: "NEW_SAVING".
std::string_view name(AppState state);
std::string_view name(AttemptState state);
std::string_view name(FinalStatus status);
std::string_view name(NodeState state);
std::string_view name(LogAggregation status);

/// In any case.
std::optional<AppState> parse_app_state(std::string_view text);
std::optional<FinalStatus> parse_final_status(std::string_view text);
std::optional<NodeState> parse_node_state(std::string_view text);

/// Exit statuses that YARN itself gives to containers.
namespace exit_status {
inline constexpr int32_t kSuccess = 0;
inline constexpr int32_t kUnknown = -1000;
inline constexpr int32_t kAborted = -100;
inline constexpr int32_t kDisksFailed = -101;
inline constexpr int32_t kPreempted = -102;
inline constexpr int32_t kOverVirtualMemory = -103;
inline constexpr int32_t kOverPhysicalMemory = -104;
inline constexpr int32_t kKilledByMaster = -105;
inline constexpr int32_t kKilledByResourceManager = -106;
inline constexpr int32_t kKilledAfterApplicationEnded = -107;
}  // namespace exit_status

}  // namespace bobbin::core

#include "rm/core/states.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>
#include <span>

namespace bobbin::core {
namespace {

// Indexed by the enumerators' numbers.
constexpr auto kAppStateNames = std::to_array<std::string_view>(
    {"", "NEW", "NEW_SAVING", "SUBMITTED", "ACCEPTED", "RUNNING", "FINISHED", "FAILED", "KILLED"});
constexpr auto kAttemptStateNames =
    std::to_array<std::string_view>({"", "NEW", "SUBMITTED", "SCHEDULED", "ALLOCATED_SAVING", "ALLOCATED", "LAUNCHED",
                                     "FAILED", "RUNNING", "FINISHING", "FINISHED", "KILLED"});
constexpr auto kFinalStatusNames =
    std::to_array<std::string_view>({"UNDEFINED", "SUCCEEDED", "FAILED", "KILLED", "ENDED"});
constexpr auto kNodeStateNames = std::to_array<std::string_view>(
    {"", "NEW", "RUNNING", "UNHEALTHY", "DECOMMISSIONED", "LOST", "REBOOTED", "DECOMMISSIONING", "SHUTDOWN"});
constexpr auto kLogAggregationNames = std::to_array<std::string_view>(
    {"", "DISABLED", "NOT_START", "RUNNING", "SUCCEEDED", "FAILED", "TIME_OUT", "RUNNING_WITH_FAILURE"});

template <typename Enum>
std::optional<Enum> parse_name(std::span<const std::string_view> names, std::string_view text) {
  const auto upper = [](unsigned char letter) { return std::toupper(letter); };
  for (std::size_t number = 0; number < names.size() && !text.empty(); ++number) {
    if (std::ranges::equal(names[number], text, {}, {}, upper)) return static_cast<Enum>(number);
  }
  return std::nullopt;
}

}  // namespace

std::string_view name(AppState state) { return kAppStateNames.at(static_cast<std::size_t>(state)); }
std::string_view name(AttemptState state) { return kAttemptStateNames.at(static_cast<std::size_t>(state)); }
std::string_view name(FinalStatus status) { return kFinalStatusNames.at(static_cast<std::size_t>(status)); }
std::string_view name(NodeState state) { return kNodeStateNames.at(static_cast<std::size_t>(state)); }
std::string_view name(LogAggregation status) { return kLogAggregationNames.at(static_cast<std::size_t>(status)); }

std::optional<AppState> parse_app_state(std::string_view text) { return parse_name<AppState>(kAppStateNames, text); }
std::optional<FinalStatus> parse_final_status(std::string_view text) {
  return parse_name<FinalStatus>(kFinalStatusNames, text);
}
std::optional<NodeState> parse_node_state(std::string_view text) {
  return parse_name<NodeState>(kNodeStateNames, text);
}

}  // namespace bobbin::core

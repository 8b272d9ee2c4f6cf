#include "rm/core/applications/log_progress.h"

#include <algorithm>

namespace bobbin::core {
namespace {

bool is_outcome(LogAggregation status) {
  return status == LogAggregation::kSucceeded || status == LogAggregation::kFailed;
}

}  // namespace

void LogProgress::expect(std::string_view node) {
  if (outcome_ || nodes_.contains(node)) return;
  nodes_.emplace(node, LogAggregation::kNotStarted);
  ++unfinished_;
}

void LogProgress::report(std::string_view node, LogAggregation status) {
  const auto found = nodes_.find(node);
  if (found == nodes_.end()) return;
  LogAggregation& known = found->second;
  if (status == LogAggregation::kRunning && known == LogAggregation::kRunningWithFailure) return;
  unfinished_ += static_cast<int>(is_outcome(known)) - static_cast<int>(is_outcome(status));
  known = status;
}

void LogProgress::conclude() {
  if (nodes_.empty() || unfinished_ > 0) return;
  outcome_ = status(true, false);
  nodes_ = TextMap<LogAggregation>();
}

LogAggregation LogProgress::status(bool ended, bool overdue) const {
  if (outcome_) return *outcome_;
  if (nodes_.empty()) return LogAggregation::kNotStarted;
  if (ended && (unfinished_ == 0 || overdue)) {
    if (count(LogAggregation::kFailed) > 0) return LogAggregation::kFailed;
    return unfinished_ == 0 ? LogAggregation::kSucceeded : LogAggregation::kTimedOut;
  }
  if (count(LogAggregation::kNotStarted) == std::ssize(nodes_)) return LogAggregation::kNotStarted;
  return count(LogAggregation::kRunningWithFailure) > 0 ? LogAggregation::kRunningWithFailure
                                                        : LogAggregation::kRunning;
}

int LogProgress::count(LogAggregation status) const {
  return static_cast<int>(std::ranges::count_if(nodes_, [&](const auto& entry) { return entry.second == status; }));
}

}  // namespace bobbin::core

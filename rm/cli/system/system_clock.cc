#include "rm/cli/system/system_clock.h"

#include <algorithm>

namespace bobbin::cli {

Time SystemClock::now() const {
  latest_ = std::max(latest_, std::chrono::floor<Duration>(std::chrono::system_clock::now()));
  return latest_;
}

void SystemClock::wake_at(Time deadline) {
  deadline_ = deadline;
  if (deadline >= timer_due_) return;
  timer_due_ = deadline;
  const Time current = now();
  timer_.start(std::max(deadline, current) - current, [this] { on_timer(); });
}

void SystemClock::on_timer() {
  timer_due_ = Time::max();
  if (now() < deadline_) return wake_at(deadline_);
  deadline_ = Time::max();
  wake_();
}

}  // namespace bobbin::cli

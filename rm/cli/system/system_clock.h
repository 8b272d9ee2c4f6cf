#pragma once

#include "rm/net/event_loop.h"
#include "rm/service/seams.h"

namespace bobbin::cli {

/// The wall clock, by which nodes judge tokens too. If it is set back, this waits for it to catch up.
class SystemClock final : public service::Clock {
 public:
  SystemClock(net::EventLoop& loop, net::Task wake) : timer_(loop), wake_(std::move(wake)) {}

  Time now() const override;
  void wake_at(Time deadline) override;

 private:
  void on_timer();

  net::Timer timer_;
  net::Task wake_;
  mutable Time latest_;
  Time deadline_ = Time::max();
  /// When the timer fires. Setting it is a system call, so it is left as it is when the deadline moves on.
  Time timer_due_ = Time::max();
};

}  // namespace bobbin::cli

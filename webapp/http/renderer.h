#pragma once

#include <cstddef>
#include <deque>
#include <functional>

#include "rm/net/event_loop.h"

namespace bobbin::webapp {

/// Runs long work off the event loop, and makes the requests that would add more of it take turns. A request takes its
/// snapshot only when its turn comes, so a crowd of readers holds few snapshots and leaves the loop mostly free.
class Renderer {
 public:
  static constexpr std::size_t kMaxWaiting = 1024;

  explicit Renderer(std::function<bool(net::Worker::Job)> offload) : offload_(std::move(offload)) {}

  /// Runs `turn` now if little is under way, else later. False, and it never runs, if too many wait.
  [[nodiscard]] bool take_turn(net::Task turn);
  /// As `net::Worker::submit`.
  [[nodiscard]] bool submit(net::Worker::Job job);

 private:
  /// One being written, and one ready for when that is done.
  static constexpr int kMaxUnderWay = 2;

  void start_turns();

  std::function<bool(net::Worker::Job)> offload_;
  std::deque<net::Task> waiting_;
  int under_way_ = 0;
};

}  // namespace bobbin::webapp

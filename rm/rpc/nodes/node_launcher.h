#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <memory>

#include "rm/net/event_loop.h"
#include "rm/rpc/transport/client.h"
#include "rm/service/seams.h"

namespace bobbin::rpc {

struct LaunchPolicy {
  /// How many more times to try a node that cannot be reached or is not ready.
  int retries = 10;
  /// The pause before each retry is twice the last.
  std::chrono::milliseconds first_pause{100};
  std::chrono::milliseconds longest_pause = std::chrono::seconds(20);
  std::chrono::milliseconds timeout = std::chrono::seconds(30);
  /// Further calls wait their turn.
  std::size_t connections = 128;
};

/// Starts and stops masters by calling their NodeManagers. The loop must not run once it is destroyed.
class NodeLauncher final : public service::Launcher {
 public:
  NodeLauncher(net::EventLoop& loop, LaunchPolicy policy);
  ~NodeLauncher() override;

  void start(service::MasterLaunch launch, service::Done<Result<void>> done) override;
  /// Also ends the retries of a start.
  void stop(service::MasterContainer container) override;

 private:
  struct Start;

  void try_start(const std::shared_ptr<Start>& start);
  void on_answer(const std::shared_ptr<Start>& start, const Answer& answer);
  void finish(const std::shared_ptr<Start>& start, Result<void> outcome);

  /// Runs `turn` once a connection is free.
  void enqueue(net::Task turn);
  void take_turns();
  void call_node(const service::MasterContainer& container, std::string_view method, std::string request,
                 std::function<void(const Answer&)> done);

  net::EventLoop& loop_;
  LaunchPolicy policy_;
  std::map<ContainerId, std::shared_ptr<Start>> starts_;
  std::deque<net::Task> turns_;
  std::size_t connections_ = 0;
};

}  // namespace bobbin::rpc

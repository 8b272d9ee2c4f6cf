#include "webapp/http/renderer.h"

#include <utility>

namespace bobbin::webapp {

bool Renderer::take_turn(net::Task turn) {
  if (waiting_.size() >= kMaxWaiting) return false;
  waiting_.push_back(std::move(turn));
  start_turns();
  return true;
}

bool Renderer::submit(net::Worker::Job job) {
  ++under_way_;
  const bool taken = offload_([this, job = std::move(job)]() -> net::Task {
    return [this, finish = job()] {
      --under_way_;
      finish();
      start_turns();
    };
  });
  if (!taken) --under_way_;
  return taken;
}

void Renderer::start_turns() {
  while (under_way_ < kMaxUnderWay && !waiting_.empty()) {
    const net::Task turn = std::move(waiting_.front());
    waiting_.pop_front();
    turn();
  }
}

}  // namespace bobbin::webapp

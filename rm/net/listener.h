#pragma once

#include <memory>

#include "rm/net/address.h"
#include "rm/net/event_loop.h"
#include "scheduler/model/result.h"

namespace bobbin::net {

/// A TCP port. It refuses connections until `serve_streams` or `serve_http` opens it, and again once destroyed.
class Listener {
 public:
  /// Port 0 takes any free port. Blocks while it resolves a name.
  static Result<Listener> bind(EventLoop& loop, const Address& address);

  Listener(Listener&&) noexcept = default;
  Listener& operator=(Listener&&) = delete;
  ~Listener();

  /// Numeric, with the port that was taken.
  const Address& address() const;

  /// For this library's own sources.
  struct Impl;
  Impl& impl() { return *impl_; }

 private:
  explicit Listener(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<Impl> impl_;
};

}  // namespace bobbin::net

#include "rm/net/internal/asio.h"

#include <boost/asio/connect.hpp>
#include <utility>
#include <vector>

namespace bobbin::net {
namespace {

class Connector : public std::enable_shared_from_this<Connector> {
 public:
  Connector(const Executor& executor, std::function<void(Status, Socket)> done)
      : resolver_(executor), socket_(executor), timer_(executor), done_(std::move(done)) {}

  void start(const Address& server, std::chrono::milliseconds timeout) {
    timer_.expires_after(timeout);
    timer_.async_wait([self = shared_from_this()](Status) { self->finish(asio::error::timed_out); });
    Status not_numeric;
    const auto address = asio::ip::make_address(server.host, not_numeric);
    // Asio resolves one name at a time, so an address does not queue behind a slow look-up.
    if (!not_numeric) return connect({{address, server.port}});
    resolver_.async_resolve(server.host, std::to_string(server.port), Tcp::resolver::numeric_service,
                            [self = shared_from_this()](Status status, const Tcp::resolver::results_type& found) {
                              if (status || !self->done_) return self->finish(status);
                              self->connect({found.begin(), found.end()});
                            });
  }

 private:
  void connect(const std::vector<Tcp::endpoint>& endpoints) {
    asio::async_connect(socket_, endpoints,
                        [self = shared_from_this()](Status status, const Tcp::endpoint&) { self->finish(status); });
  }

  void finish(Status status) {
    if (!done_) return;
    timer_.cancel();
    resolver_.cancel();
    if (!status) socket_.set_option(Tcp::no_delay(true), status);
    if (status) close_socket(socket_);
    std::exchange(done_, nullptr)(status, status ? Socket(socket_.get_executor()) : std::move(socket_));
  }

  asio::ip::basic_resolver<Tcp, Executor> resolver_;
  Socket socket_;
  SteadyTimer timer_;
  std::function<void(Status, Socket)> done_;
};

}  // namespace

void connect_socket(EventLoop& loop, const Address& server, std::chrono::milliseconds timeout,
                    std::function<void(Status, Socket)> done) {
  std::make_shared<Connector>(loop.impl().context.get_executor(), std::move(done))->start(server, timeout);
}

void Watchdog::arm(std::chrono::milliseconds timeout, std::weak_ptr<void> owner) {
  timer_.expires_after(timeout);
  timer_.async_wait([this, owner = std::move(owner)](Status cancelled) {
    // A wait that was over already when the timer was set anew is not told so.
    if (cancelled || owner.expired() || timer_.expiry() > SteadyTimer::clock_type::now()) return;
    has_fired_ = true;
    close_socket(socket_);
  });
}

}  // namespace bobbin::net

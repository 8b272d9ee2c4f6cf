#include "rm/net/stream.h"

#include <array>
#include <boost/asio/post.hpp>
#include <utility>

#include "rm/net/internal/asio.h"

namespace bobbin::net {
namespace {

/// Waits until the socket is readable, and only then reads, into a buffer that all streams share. It keeps just what
/// its handler leaves over and what the kernel does not take.
class SocketStream final : public Stream, public std::enable_shared_from_this<SocketStream> {
 public:
  SocketStream(Socket socket, Address peer, std::shared_ptr<Usage> usage, std::size_t max_bytes,
               std::shared_ptr<StreamHandler> handler)
      : socket_(std::move(socket)),
        timer_(socket_.get_executor()),
        peer_(std::move(peer)),
        share_(std::move(usage)),
        max_bytes_(max_bytes),
        handler_(std::move(handler)) {}

  void start(std::chrono::milliseconds timeout) {
    Status status;
    socket_.non_blocking(true, status);
    if (status) return abort(status.message());
    set_timeout(timeout);
    handler_->on_open(*this);
    await_input();
  }

  const Address& peer() const override { return peer_; }

  void send(std::string_view bytes) override {
    if (is_closing_ || bytes.empty()) return;
    const bool was_waiting = !unsent_.empty();
    if (!was_waiting) bytes.remove_prefix(write_some(bytes));
    if (bytes.empty() || !socket_.is_open()) return;
    keep(unsent_, bytes);
    if (!was_waiting) await_room();
  }

  void close() override {
    if (!std::exchange(is_closing_, true) && unsent_.empty()) hang_up();
  }

  void set_paused(bool paused) override {
    if (std::exchange(is_paused_, paused) && !paused) {
      asio::post(socket_.get_executor(), [self = shared_from_this()] { self->resume(); });
    }
  }

  // The wait also keeps a paused stream alive.
  void set_timeout(std::chrono::milliseconds period) override {
    if (!socket_.is_open()) return;
    was_active_ = false;
    timer_.expires_after(period);
    timer_.async_wait([self = shared_from_this(), period](Status cancelled) {
      if (cancelled || self->timer_.expiry() > SteadyTimer::clock_type::now()) return;
      if (!self->was_active_) return self->abort("timed out");
      self->set_timeout(period);
    });
  }

 private:
  bool wants_input() const { return !is_closing_ && !is_paused_ && unsent_.empty(); }

  void await_input() {
    if (!wants_input() || std::exchange(is_awaiting_input_, true)) return;
    socket_.async_wait(Socket::wait_read, [self = shared_from_this()](Status) {
      self->is_awaiting_input_ = false;
      if (self->wants_input()) self->read();
    });
  }

  /// The bytes are good until any stream reads again.
  std::string_view read_some() {
    thread_local std::array<char, 256 << 10> shared;
    Status status;
    const std::size_t count = socket_.read_some(asio::buffer(shared), status);
    if (status && status != asio::error::would_block) {
      abort(status == asio::error::eof ? "the other side hung up" : status.message());
    }
    return {shared.data(), count};
  }

  void read() {
    std::string_view bytes = read_some();
    const bool has_backlog = !unread_.empty();
    if (!has_backlog) bytes.remove_prefix(deliver(bytes));
    if (!bytes.empty()) keep(unread_, bytes);
    if (has_backlog) return resume();
    await_input();
  }

  std::size_t deliver(std::string_view bytes) {
    std::size_t total = 0;
    while (total < bytes.size() && wants_input()) {
      const std::size_t consumed = handler_->on_data(bytes.substr(total));
      if (consumed == 0) break;
      total += consumed;
      was_active_ = true;
    }
    return total;
  }

  void resume() {
    if (const std::size_t consumed = deliver(unread_)) drop_front(unread_, consumed);
    await_input();
  }

  std::size_t write_some(std::string_view bytes) {
    Status status;
    const std::size_t written = socket_.write_some(asio::buffer(bytes), status);
    if (status && status != asio::error::would_block) abort(status.message());
    was_active_ |= written > 0;
    return written;
  }

  void await_room() {
    socket_.async_wait(Socket::wait_write, [self = shared_from_this()](Status) { self->flush(); });
  }

  void flush() {
    if (!socket_.is_open()) return;
    flushed_ += write_some(std::string_view(unsent_).substr(flushed_));
    if (flushed_ < unsent_.size()) return await_room();
    drop_front(unsent_, std::exchange(flushed_, 0));
    if (is_closing_) return hang_up();
    resume();
  }

  // Closing at once would reset a peer that is still writing, before it has read why.
  void hang_up() {
    Status ignored;
    socket_.shutdown(Socket::shutdown_send, ignored);
    set_timeout(std::chrono::seconds(2));
    discard_input();
  }

  void discard_input() {
    if (!socket_.is_open()) return;
    socket_.async_wait(Socket::wait_read, [self = shared_from_this()](Status) {
      self->read_some();
      self->discard_input();
    });
  }

  void keep(std::string& buffer, std::string_view bytes) {
    // A little is always allowed, so that a few hoarders cannot have everyone else closed.
    constexpr std::size_t kAlwaysAllowed = 16 << 10;
    buffer += bytes;
    if (share_.hold(held()) > max_bytes_ && held() > kAlwaysAllowed) abort("too many bytes are waiting");
  }

  void drop_front(std::string& buffer, std::size_t count) {
    buffer.substr(count).swap(buffer);
    share_.hold(held());
  }

  std::size_t held() const { return unread_.size() + unsent_.size(); }

  void abort(std::string reason) {
    is_closing_ = true;
    if (!socket_.is_open()) return;
    close_socket(socket_);
    timer_.cancel();
    asio::post(socket_.get_executor(),
               [self = shared_from_this(), reason = std::move(reason)] { self->handler_->on_close(reason); });
  }

  Socket socket_;
  SteadyTimer timer_;
  Address peer_;
  UsageShare share_;
  std::size_t max_bytes_;
  std::shared_ptr<StreamHandler> handler_;
  std::string unread_;
  std::string unsent_;
  /// How much of `unsent_` has gone after all.
  std::size_t flushed_ = 0;
  bool is_awaiting_input_ = false;
  bool is_paused_ = false;
  bool is_closing_ = false;
  bool was_active_ = false;
};

}  // namespace

Result<void> serve_streams(Listener& listener, const StreamLimits& limits, StreamHandlerFactory make_handler) {
  return listener.impl().open(
      [limits, make_handler = std::move(make_handler), usage = std::make_shared<Usage>()](Socket socket, Address peer) {
        if (usage->connections >= limits.connections) return;
        std::make_shared<SocketStream>(std::move(socket), std::move(peer), usage, limits.buffered_bytes, make_handler())
            ->start(limits.timeout);
      });
}

void connect_stream(EventLoop& loop, const Address& server, std::chrono::milliseconds timeout,
                    std::shared_ptr<StreamHandler> handler) {
  connect_socket(loop, server, timeout, [server, timeout, handler = std::move(handler)](Status status, Socket socket) {
    if (status) return handler->on_close(status.message());
    std::make_shared<SocketStream>(std::move(socket), server, std::make_shared<Usage>(), StreamLimits().buffered_bytes,
                                   handler)
        ->start(timeout);
  });
}

}  // namespace bobbin::net

#include "rm/net/stream.h"

#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>
#include <boost/asio/post.hpp>
#include <cstring>
#include <utility>

#include "rm/net/internal/asio.h"
#include "rm/net/internal/input_wait.h"
#include "scheduler/model/prefetch.h"

namespace bobbin::net {
namespace {

/// How long a stream may work through what it has received, before the others get a turn.
constexpr std::chrono::milliseconds kTurn{2};
/// What a stream may hold back until the other ready streams have had their turn.
constexpr std::size_t kMaxHeldBytes = 16 << 10;

struct Received {
  /// Good until any stream reads again.
  std::string_view bytes;
  /// Whether nothing is left to read, not even the end of the stream.
  bool is_all = false;
  Status failure;
};

Received receive(Socket& socket) {
  thread_local std::array<char, 256 << 10> shared;
  iovec room{shared.data(), shared.size()};
  int left = 1;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(left))> control;
  msghdr message{.msg_iov = &room, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
  const ssize_t count = recvmsg(socket.native_handle(), &message, 0);
  if (count < 0 && errno == EAGAIN) return {.is_all = true};
  if (count < 0) return {.failure = {errno, boost::system::system_category()}};
  if (count == 0) return {.failure = asio::error::eof};
  // The only control message is that of TCP_INQ.
  if (const cmsghdr* header = CMSG_FIRSTHDR(&message)) std::memcpy(&left, CMSG_DATA(header), sizeof(left));
  return {{shared.data(), static_cast<std::size_t>(count)}, left == 0};
}

std::size_t footprint(const std::string& buffer) { return buffer.empty() ? 0 : buffer.capacity(); }

/// Waits until the socket is readable, and only then reads, into a buffer that all streams share. It keeps just what
/// its handler leaves over and what the kernel does not take.
class SocketStream final : public Stream, public Tenant, public std::enable_shared_from_this<SocketStream> {
 public:
  SocketStream(Socket socket, Address peer, std::shared_ptr<Budget> budget, std::shared_ptr<Door> door,
               std::shared_ptr<StreamHandler> handler)
      : Tenant(std::move(budget), std::move(door)),
        socket_(std::move(socket)),
        timer_(socket_.get_executor()),
        peer_(std::move(peer)),
        handler_(std::move(handler)) {}

  void start(std::chrono::milliseconds timeout) {
    Status status;
    socket_.non_blocking(true, status);
    if (status) return abort(status.message());
    set_tcp_option(socket_.native_handle(), TCP_INQ, 1);
    set_timeout(timeout);
    handler_->on_open(*this);
    await_input();
  }

  const Address& peer() const override { return peer_; }

  void send(std::string_view bytes) override {
    if (is_closing_ || bytes.empty()) return;
    mark_served();
    if (unsent_.empty() && held_.size() + bytes.size() <= kMaxHeldBytes) return hold_back(bytes);
    write_held();
    write(bytes);
  }

  void close() override {
    write_held();
    if (!std::exchange(is_closing_, true) && unsent_.empty()) hang_up();
  }

  void set_paused(bool paused) override {
    if (std::exchange(is_paused_, paused) && !paused) resume_later();
  }

  // The wait also keeps a paused stream alive.
  void set_timeout(std::chrono::milliseconds period) override {
    if (!socket_.is_open() || has_hung_up_) return;
    was_active_ = false;
    timer_.expires_after(period);
    timer_.async_wait([self = shared_from_this(), period](Status cancelled) {
      if (cancelled || self->timer_.expiry() > SteadyTimer::clock_type::now()) return;
      if (!self->was_active_ || self->has_hung_up_) return self->abort("timed out");
      self->set_timeout(period);
    });
  }

  std::optional<Ticket> admit(std::size_t bytes) override { return budget().admit(bytes); }

 private:
  bool wants_input() const { return !is_closing_ && !is_paused_ && !is_resuming_ && unsent_.empty(); }

  void await_input(bool is_drained = false) {
    if (!socket_.is_open() || input_.is_waiting()) return;
    if (wants_input() || has_hung_up_) input_.start(shared_from_this(), is_drained);
  }

  void read() {
    prefetch(*this);
    if (!socket_.is_open() || !(wants_input() || has_hung_up_)) return;
    handler_->expect_data();
    auto [bytes, is_all, failure] = receive(socket_);
    if (failure) return abort(failure == asio::error::eof ? "the other side hung up" : failure.message());
    if (bytes.empty()) return await_input(true);
    if (!unread_.empty()) {
      unread_ += bytes;
      return resume();
    }
    bytes.remove_prefix(deliver(bytes));
    if (!bytes.empty() && !is_closing_) {
      unread_ = bytes;
      count_buffers();
    }
    // A reset is not counted as input. With a whole message read, the reply finds it.
    await_input(is_all && unread_.empty());
  }

  std::size_t deliver(std::string_view bytes) {
    std::size_t total = 0;
    std::optional<SteadyTimer::time_point> turn_end;
    while (total < bytes.size() && wants_input()) {
      if (total > 0) {
        const auto now = SteadyTimer::clock_type::now();
        if (!turn_end) turn_end = now + kTurn;
        if (now > *turn_end) {
          resume_later();
          break;
        }
      }
      const std::size_t consumed = handler_->on_data(bytes.substr(total));
      if (consumed == 0) break;
      total += consumed;
      was_active_ = true;
    }
    return total;
  }

  void resume_later() {
    if (std::exchange(is_resuming_, true)) return;
    asio::post(socket_.get_executor(), [self = shared_from_this()] {
      self->is_resuming_ = false;
      self->resume();
    });
  }

  void resume() {
    // Taken out, so that it outlives an eviction that the handler sets off.
    std::string backlog = std::exchange(unread_, {});
    const std::size_t consumed = deliver(backlog);
    if (!is_closing_) unread_ = consumed == 0 ? std::move(backlog) : backlog.substr(consumed);
    count_buffers();
    await_input();
  }

  // Run together, a turn's writes find the kernel's code in the cache, and leave the handlers' there in between.
  void hold_back(std::string_view bytes) {
    if (held_.empty()) asio::post(socket_.get_executor(), [self = shared_from_this()] { self->write_held(); });
    held_ += bytes;
  }

  void write_held() { write(std::exchange(held_, {})); }

  void write(std::string_view bytes) {
    if (is_closing_ || bytes.empty()) return;
    const bool was_waiting = !unsent_.empty();
    if (!was_waiting) bytes.remove_prefix(write_some(bytes));
    if (bytes.empty() || is_closing_) return;
    unsent_ += bytes;
    if (!was_waiting) await_room();
    count_buffers();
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
    flushed_ = 0;
    std::string().swap(unsent_);
    is_closing_ ? hang_up() : resume();
  }

  // Closing at once would reset a peer that is still writing, before it has read why.
  void hang_up() {
    drop_buffers();
    Status ignored;
    socket_.shutdown(Socket::shutdown_send, ignored);
    set_timeout(std::chrono::seconds(2));
    has_hung_up_ = true;
    await_input();
  }

  void evict(std::string_view reason, bool at_once) override {
    if (!unsent_.empty()) return abort(std::string(reason));
    if (!std::exchange(is_closing_, true)) send_last_words(socket_, held_ + handler_->farewell(reason));
    at_once ? abort(std::string(reason)) : hang_up();
  }

  void count_buffers() { hold(footprint(unread_) + footprint(unsent_)); }

  void drop_buffers() {
    std::string().swap(unread_);
    std::string().swap(unsent_);
    release();
  }

  void abort(std::string reason) {
    is_closing_ = true;
    if (!socket_.is_open()) return;
    close_socket(socket_);
    timer_.cancel();
    drop_buffers();
    leave();
    asio::post(socket_.get_executor(),
               [self = shared_from_this(), reason = std::move(reason)] { self->handler_->on_close(reason); });
  }

  Socket socket_;
  InputWait<SocketStream, &SocketStream::read> input_{socket_};
  SteadyTimer timer_;
  Address peer_;
  std::shared_ptr<StreamHandler> handler_;
  std::string unread_;
  /// Empty while there is anything `unsent_`.
  std::string held_;
  /// What the kernel had no room for.
  std::string unsent_;
  /// How much of `unsent_` has gone after all.
  std::size_t flushed_ = 0;
  bool is_paused_ = false;
  bool is_resuming_ = false;
  bool is_closing_ = false;
  /// All is sent, and input is thrown away until the peer closes too.
  bool has_hung_up_ = false;
  bool was_active_ = false;
};

}  // namespace

Result<void> serve_streams(Listener& listener, const StreamLimits& limits, StreamHandlerFactory make_handler) {
  const std::shared_ptr<Budget> budget = listener.impl().budget;
  return listener.impl().open([budget, door = budget->open_door(limits.connections, limits.buffered_bytes),
                               timeout = limits.timeout,
                               make_handler = std::move(make_handler)](Socket socket, Address peer) {
    if (!budget->make_room(*door)) return send_last_words(socket, make_handler()->farewell(kNoMoreConnections));
    std::make_shared<SocketStream>(std::move(socket), std::move(peer), budget, door, make_handler())->start(timeout);
  });
}

void connect_stream(EventLoop& loop, const Address& server, std::chrono::milliseconds timeout,
                    std::shared_ptr<StreamHandler> handler) {
  connect_socket(
      loop, server, timeout,
      [server, timeout, budget = loop.impl().budget, handler = std::move(handler)](Status status, Socket socket) {
        if (status) return handler->on_close(status.message());
        std::make_shared<SocketStream>(std::move(socket), server, budget, nullptr, handler)->start(timeout);
      });
}

}  // namespace bobbin::net

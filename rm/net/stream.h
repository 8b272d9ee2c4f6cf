#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "rm/net/address.h"
#include "rm/net/listener.h"
#include "rm/net/ticket.h"
#include "scheduler/model/result.h"

namespace bobbin::net {

/// A TCP connection. It reads nothing while it has bytes that the peer has not taken, and holds no buffer while idle.
class Stream {
 public:
  virtual ~Stream() = default;

  virtual const Address& peer() const = 0;
  /// Short messages go out together, at the end of the loop's turn. Does nothing once closed.
  virtual void send(std::string_view bytes) = 0;
  /// Hands over no more data, and closes once all is sent.
  virtual void close() = 0;
  /// While paused, no data is handed over.
  virtual void set_paused(bool paused) = 0;
  /// The stream closes when a whole period of this length has passed with nothing consumed or sent.
  virtual void set_timeout(std::chrono::milliseconds period) = 0;
  /// To be kept with a request of this size until it is answered. Nothing if too much waits already.
  virtual std::optional<Ticket> admit(std::size_t /*bytes*/) { return Ticket(); }
};

/// What speaks on a stream. The stream owns it, and must not be used once it is destroyed.
class StreamHandler {
 public:
  virtual ~StreamHandler() = default;

  virtual void on_open(Stream& stream) = 0;
  /// A hint that the stream is about to read: the system call is time enough to prefetch what `on_data` needs.
  virtual void expect_data() const {}
  /// Given all that is not yet consumed, says how many bytes it consumes now. 0 waits for more, so the handler must
  /// close a stream whose next message is too big.
  virtual std::size_t on_data(std::string_view bytes) = 0;
  /// The last call, and the only one if connecting fails. Never made from within a call to the stream.
  virtual void on_close(const std::string& /*reason*/) {}
  /// The bytes that tell a client why the server has no room for it. May be asked at any time, even before `on_open`.
  virtual std::string farewell(std::string_view /*reason*/) const { return {}; }
};

struct StreamLimits {
  /// A further one takes the place of the oldest that was never answered, or else is closed at once.
  std::size_t connections = 100'000;
  /// What the connections of all the loop's listeners buffer together, coming and going; the highest figure counts.
  /// Past it, those that have held bytes for longest are closed. Half as much again can be admitted.
  std::size_t buffered_bytes = 512 << 20;
  /// Until the handler sets another.
  std::chrono::milliseconds timeout = std::chrono::seconds(30);
};

using StreamHandlerFactory = std::function<std::shared_ptr<StreamHandler>()>;

/// Opens the listener, and gives each connection a handler.
Result<void> serve_streams(Listener& listener, const StreamLimits& limits, StreamHandlerFactory make_handler);

/// Resolves the name off the loop, and tries each of its addresses.
void connect_stream(EventLoop& loop, const Address& server, std::chrono::milliseconds timeout,
                    std::shared_ptr<StreamHandler> handler);

}  // namespace bobbin::net

#include "rm/net/http_client.h"

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <limits>
#include <optional>
#include <utility>

#include "rm/net/internal/asio.h"
#include "rm/net/internal/http_text.h"

namespace bobbin::net {
namespace {

namespace http = boost::beast::http;

Error fetch_failure(const Address& server, const std::string& cause) {
  return {ErrorCode::kRefused, "No reply from " + to_string(server) + ": " + cause + "."};
}

bool fits_request_line(std::string_view word) {
  return !word.empty() && std::ranges::none_of(word, [](unsigned char byte) { return byte <= ' '; });
}

std::string request_text(const Address& server, HttpRequest request) {
  if (!find_header(request.headers, "Host")) request.headers.emplace_back("Host", to_string(server));
  std::string text = request.method + " " + request.target + " HTTP/1.1\r\nConnection: close\r\n";
  append_headers(text, request.headers);
  if (!request.body.empty() || (request.method != "GET" && request.method != "HEAD")) {
    text += "Content-Length: " + std::to_string(request.body.size()) + "\r\n";
  }
  return text.append("\r\n").append(request.body);
}

class SocketDownload final : public HttpDownload, public std::enable_shared_from_this<SocketDownload> {
 public:
  SocketDownload(Socket socket, Address server, std::chrono::milliseconds timeout)
      : socket_(std::move(socket)), server_(std::move(server)), timeout_(timeout) {}

  void start(HttpRequest request, HttpFetched fetched) {
    is_head_ = request.method == "HEAD";
    bytes_ = request_text(server_, std::move(request));
    watchdog_.arm(timeout_, weak_from_this());
    // A server may answer and hang up before it has read everything, so a failure to write is left for the read to
    // find.
    asio::async_write(
        socket_, asio::buffer(bytes_),
        [self = shared_from_this(), fetched = std::move(fetched)](Status, std::size_t) { self->read_header(fetched); });
  }

  int status() const override { return static_cast<int>(parser_->get().result_int()); }
  const HttpHeaders& headers() const override { return headers_; }

  void read(Received received) override {
    if (parser_->is_done()) {
      return asio::post(socket_.get_executor(), [received = std::move(received)] { received(std::string()); });
    }
    bytes_.resize(kBodyReadBytes);
    parser_->get().body().data = bytes_.data();
    parser_->get().body().size = bytes_.size();
    watchdog_.arm(timeout_, weak_from_this());
    http::async_read_some(socket_, unread_, *parser_,
                          Completion([self = shared_from_this(), received = std::move(received)](
                                         Status status, std::size_t) { self->on_body(status, received); }));
  }

 private:
  using Completion = std::function<void(Status, std::size_t)>;
  static constexpr std::size_t kMaxHeaderBytes = 64 << 10;

  void read_header(const HttpFetched& fetched) {
    parser_.emplace();
    parser_->header_limit(kMaxHeaderBytes);
    parser_->body_limit(std::numeric_limits<uint64_t>::max());
    parser_->skip(is_head_);
    unread_.reserve(kBodyReadBytes);
    http::async_read_header(socket_, unread_, *parser_,
                            Completion([self = shared_from_this(), fetched](Status status, std::size_t) {
                              self->on_header(status, fetched);
                            }));
  }

  void on_header(const Status& failure, const HttpFetched& fetched) {
    if (failure) return fetched(fetch_failure(server_, watchdog_.explain(failure).message()));
    if (status() < 200) return read_header(fetched);
    watchdog_.disarm();
    headers_ = plain_headers(parser_->get());
    fetched(std::shared_ptr<HttpDownload>(shared_from_this()));
  }

  void on_body(const Status& failure, const Received& received) {
    watchdog_.disarm();
    if (failure && failure != http::error::need_buffer) {
      return received(fetch_failure(server_, watchdog_.explain(failure).message()));
    }
    bytes_.resize(bytes_.size() - parser_->get().body().size);
    // A read may bring only a chunk's header.
    if (bytes_.empty()) return read(received);
    received(std::exchange(bytes_, {}));
  }

  Socket socket_;
  Watchdog watchdog_{socket_};
  Address server_;
  std::chrono::milliseconds timeout_;
  bool is_head_ = false;
  boost::beast::flat_buffer unread_{kMaxHeaderBytes + kBodyReadBytes};
  std::optional<http::response_parser<http::buffer_body>> parser_;
  HttpHeaders headers_;
  /// The request, and then each piece of the reply's body.
  std::string bytes_;
};

}  // namespace

void http_fetch(EventLoop& loop, const Address& server, HttpRequest request, std::chrono::milliseconds timeout,
                HttpFetched fetched) {
  if (!fits_request_line(request.method) || !fits_request_line(request.target)) {
    return loop.post([fetched = std::move(fetched)] {
      fetched(Error{ErrorCode::kRefused, "A request's method and path may hold no spaces or control characters."});
    });
  }
  connect_socket(loop, server, timeout,
                 [server, timeout, request = std::move(request), fetched = std::move(fetched)](Status status,
                                                                                               Socket socket) mutable {
                   if (status) return fetched(fetch_failure(server, status.message()));
                   std::make_shared<SocketDownload>(std::move(socket), server, timeout)
                       ->start(std::move(request), std::move(fetched));
                 });
}

}  // namespace bobbin::net

#include "rm/net/http_server.h"

#include <array>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <charconv>
#include <utility>

#include "rm/net/internal/asio.h"
#include "rm/net/internal/http_text.h"

namespace bobbin::net {
namespace {

namespace http = boost::beast::http;

struct HttpSite {
  HttpLimits limits;
  HttpHandler handler;
  std::shared_ptr<Usage> usage = std::make_shared<Usage>();
};

/// Alive while an operation is in progress or the handler holds it as an exchange, so dropping it closes the socket.
class HttpConnection final : public HttpExchange, public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(Socket socket, Address peer, std::shared_ptr<const HttpSite> site)
      : socket_(std::move(socket)), peer_(std::move(peer)), site_(std::move(site)), share_(site_->usage) {}

  void start(boost::beast::flat_buffer unread) {
    unread_ = std::move(unread);
    parser_.header_limit(site_->limits.header_bytes);
    parser_.body_limit(site_->limits.body_bytes);
    arm();
    http::async_read_header(socket_, unread_, parser_, then(&HttpConnection::on_header));
  }

  const HttpRequest& request() const override { return request_; }
  const Address& peer() const override { return peer_; }

  void reply(HttpResponse response) override {
    const std::string length = "Content-Length: " + std::to_string(response.body.size()) + "\r\n";
    std::string text = head(response.status, response.headers, allows_body(response.status) ? length : "");
    send(std::move(text), has_body_ ? std::move(response.body) : "", finishing());
  }

  void begin(int status, HttpHeaders headers, Written written) override {
    // HTTP/1.0 has no chunks: the body ends with the connection.
    is_chunked_ = parser_.get().version() >= 11 && allows_body(status);
    keep_alive_ &= parser_.get().version() >= 11;
    send(head(status, headers, is_chunked_ ? "Transfer-Encoding: chunked\r\n" : ""), "", std::move(written));
  }

  void write(std::string bytes, Written written) override {
    if (!has_body_ || bytes.empty()) return send("", "", std::move(written));
    if (!is_chunked_) return send("", std::move(bytes), std::move(written));
    std::array<char, 16> digits;
    std::string size(digits.data(), std::to_chars(digits.begin(), digits.end(), bytes.size(), 16).ptr);
    send(size + "\r\n", std::move(bytes) + "\r\n", std::move(written));
  }

  void end() override { send(has_body_ && is_chunked_ ? "0\r\n\r\n" : "", "", finishing()); }

 private:
  /// One type for every completion, so that Beast's operations are compiled once.
  using Completion = std::function<void(Status, std::size_t)>;

  static bool allows_body(int status) { return status >= 200 && status != 204 && status != 304; }

  Completion then(void (HttpConnection::*step)(const Status&)) {
    return [self = shared_from_this(), step](Status status, std::size_t) { (*self.*step)(status); };
  }
  void arm() { watchdog_.arm(site_->limits.timeout, weak_from_this()); }

  void on_header(const Status& status) {
    if (status) return refuse(status);
    const std::size_t expected = parser_.chunked() ? site_->limits.body_bytes : parser_.content_length().value_or(0);
    if (share_.hold(expected) > site_->limits.buffered_bytes) return refuse(503, "The server is busy. Try again.");
    if (parser_.is_done()) return on_body({});
    if (!boost::beast::iequals(parser_.get()[http::field::expect], "100-continue")) return read_body();
    send("HTTP/1.1 100 Continue\r\n\r\n", "", [self = shared_from_this()](bool sent) {
      if (sent) self->read_body();
    });
  }

  void read_body() {
    arm();
    // Beast reads no more at a time than there is room for.
    unread_.reserve(kBodyReadBytes);
    http::async_read(socket_, unread_, parser_, then(&HttpConnection::on_body));
  }

  void on_body(const Status& status) {
    if (status) return refuse(status);
    watchdog_.disarm();
    auto& message = parser_.get();
    keep_alive_ = message.keep_alive();
    request_ = {message.method_string(), message.target(), plain_headers(message), std::move(message.body())};
    share_.hold(request_.body.size());
    site_->handler(shared_from_this());
  }

  void refuse(const Status& status) {
    const HttpLimits& limits = site_->limits;
    if (status == http::error::header_limit || status == http::error::buffer_overflow) {
      refuse(431, "A request's header may have at most " + std::to_string(limits.header_bytes) + " bytes.");
    } else if (status == http::error::body_limit) {
      refuse(413, "A request's body may have at most " + std::to_string(limits.body_bytes) + " bytes.");
    } else if (status.category() == Status(http::error::bad_method).category() &&
               status != http::error::end_of_stream) {
      refuse(400, "The request is not valid HTTP: " + status.message() + ".");
    }
  }

  void refuse(int status, const std::string& reason) {
    reply({status, {{"Content-Type", "text/plain; charset=utf-8"}}, reason + "\n"});
  }

  std::string head(int status, const HttpHeaders& headers, std::string_view framing) {
    has_body_ = allows_body(status) && request_.method != "HEAD";
    std::string text = "HTTP/1.1 " + std::to_string(status) + " ";
    text.append(http::obsolete_reason(http::int_to_status(status))).append("\r\n");
    append_headers(text, headers);
    return text.append(framing).append(keep_alive_ ? "Connection: keep-alive\r\n\r\n" : "Connection: close\r\n\r\n");
  }

  void send(std::string front, std::string back, Written written) {
    front_ = std::move(front);
    back_ = std::move(back);
    share_.hold(request_.body.size() + back_.size());
    const auto while_it_moves = [this](const Status& status, std::size_t) -> std::size_t {
      arm();
      return status ? 0 : SIZE_MAX;
    };
    asio::async_write(socket_, std::array{asio::buffer(front_), asio::buffer(back_)}, while_it_moves,
                      [self = shared_from_this(), written = std::move(written)](Status status, std::size_t) {
                        self->watchdog_.disarm();
                        std::string().swap(self->back_);
                        written(!status);
                      });
  }

  Written finishing() {
    return [self = shared_from_this()](bool sent) {
      if (sent) self->finish();
    };
  }

  // The next request gets an object of its own, so an exchange that is still held cannot answer it.
  void finish() {
    share_.hold(0);
    if (keep_alive_) {
      unread_.shrink_to_fit();
      return std::make_shared<HttpConnection>(std::move(socket_), peer_, site_)->start(std::move(unread_));
    }
    Status status;
    socket_.shutdown(Socket::shutdown_send, status);
    watchdog_.arm(std::chrono::seconds(2), weak_from_this());
    discard_input(status);
  }

  // Closing with bytes unread would reset the connection, and the client might lose the reply.
  void discard_input(const Status& status) {
    if (status) return close_socket(socket_);
    back_.resize(16 << 10);
    socket_.async_read_some(asio::buffer(back_), then(&HttpConnection::discard_input));
  }

  Socket socket_;
  Watchdog watchdog_{socket_};
  Address peer_;
  std::shared_ptr<const HttpSite> site_;
  UsageShare share_;
  boost::beast::flat_buffer unread_;
  http::request_parser<http::string_body> parser_;
  HttpRequest request_;
  std::string front_;
  std::string back_;
  bool keep_alive_ = false;
  bool has_body_ = true;
  bool is_chunked_ = false;
};

}  // namespace

Result<void> serve_http(Listener& listener, const HttpLimits& limits, HttpHandler handler) {
  const auto site = std::make_shared<const HttpSite>(HttpSite{limits, std::move(handler)});
  return listener.impl().open([site](Socket socket, Address peer) {
    if (site->usage->connections >= site->limits.connections) return;
    // The limit also bounds a chunk's own header, which the parser's limits do not.
    std::make_shared<HttpConnection>(std::move(socket), std::move(peer), site)
        ->start(boost::beast::flat_buffer(site->limits.header_bytes + kBodyReadBytes));
  });
}

}  // namespace bobbin::net

#pragma once

#include <functional>
#include <string>
#include <utility>

#include "rm/net/http_server.h"

namespace bobbin::webapp {

/// An exchange with no connection, as if from this machine: the whole reply goes to a callback.
class BufferedExchange final : public net::HttpExchange {
 public:
  BufferedExchange(net::HttpRequest request, std::function<void(net::HttpResponse)> replied)
      : request_(std::move(request)), replied_(std::move(replied)) {}

  const net::HttpRequest& request() const override { return request_; }
  const net::Address& peer() const override { return peer_; }

  void reply(net::HttpResponse response) override { replied_(std::move(response)); }
  void begin(int status, net::HttpHeaders headers, Written written) override {
    streamed_ = {status, std::move(headers), {}};
    written(true);
  }
  void write(std::string bytes, Written written) override {
    streamed_.body += bytes;
    written(true);
  }
  void end() override { reply(std::move(streamed_)); }

 private:
  net::HttpRequest request_;
  net::Address peer_{"127.0.0.1"};
  std::function<void(net::HttpResponse)> replied_;
  net::HttpResponse streamed_;
};

}  // namespace bobbin::webapp

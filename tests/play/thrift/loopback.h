#pragma once

#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/transport/TBufferTransports.h>

#include <algorithm>
#include <memory>
#include <string>

#include "ResourceManager.h"
#include "rm/thrift/server.h"

namespace bobbin::sim {

/// A connection to the Thrift server without a socket: a transport for the client, and a stream for the server.
class Loopback final : public apache::thrift::transport::TVirtualTransport<Loopback>, net::Stream {
 public:
  explicit Loopback(service::Service& service) : server_(thrift::make_connection(service, latencies)) {
    server_->on_open(*this);
  }

  bool isOpen() const override { return is_open_; }
  uint32_t read(uint8_t* bytes, uint32_t size) {
    const std::size_t count = replies_.copy(reinterpret_cast<char*>(bytes), size);
    replies_.erase(0, count);
    return count;
  }
  void write(const uint8_t* bytes, uint32_t size) { feed({reinterpret_cast<const char*>(bytes), size}); }

  /// Gives the server these bytes, after any that it has not taken yet.
  void feed(std::string_view bytes) {
    requests_ += bytes;
    while (is_open_ && !is_paused_ && !requests_.empty()) {
      const std::size_t consumed = server_->on_data(requests_);
      if (consumed == 0) break;
      requests_.erase(0, consumed);
    }
  }

  service::Latencies latencies;

 private:
  const net::Address& peer() const override { return peer_; }
  void send(std::string_view bytes) override { replies_ += bytes; }
  void close() override { is_open_ = false; }
  void set_paused(bool paused) override { is_paused_ = paused; }
  void set_timeout(std::chrono::milliseconds /*period*/) override {}

  std::shared_ptr<net::StreamHandler> server_;
  net::Address peer_{"127.0.0.1"};
  std::string requests_, replies_;
  bool is_open_ = true;
  bool is_paused_ = false;
};

/// The generated client, on Thrift's own framing and encoding.
inline idl::ResourceManagerClient client_on(const std::shared_ptr<apache::thrift::transport::TTransport>& transport) {
  return {std::make_shared<apache::thrift::protocol::TBinaryProtocol>(
      std::make_shared<apache::thrift::transport::TFramedTransport>(transport))};
}

}  // namespace bobbin::sim

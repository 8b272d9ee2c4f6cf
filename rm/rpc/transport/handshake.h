#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "rm/rpc/transport/call.h"
#include "rm/rpc/transport/protocol.h"
#include "rm/rpc/transport/remote_error.h"

namespace bobbin::rpc {

/// The server's side of all that comes before a connection's first call: SASL if the client asks for it, and then the
/// connection's context. A failure ends the connection.
class Handshake {
 public:
  using Outcome = Result<void, RemoteError>;

  explicit Handshake(const Protocol& protocol) : protocol_(protocol) {}

  /// Takes the preamble's way to authenticate.
  Outcome begin(char authentication);
  Outcome on_sasl(std::string_view message, const Call& call);
  Outcome on_context(std::string_view message, const std::string& address);

  bool is_done() const { return step_ == Step::kDone; }
  const Peer& peer() const { return peer_; }

 private:
  enum class Step : uint8_t { kNegotiate, kInitiate, kContext, kDone };

  void offer(const Call& call);
  Outcome trust_names();
  Outcome check_digest(std::string_view response, const Call& call);

  const Protocol& protocol_;
  Step step_ = Step::kNegotiate;
  std::string nonce_;
  Peer peer_;
};

}  // namespace bobbin::rpc

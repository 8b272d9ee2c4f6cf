#include "rm/rpc/transport/server.h"

#include <glog/logging.h>

#include <algorithm>
#include <utility>

#include "rm/rpc/transport/handshake.h"
#include "scheduler/model/prefetch.h"
#include "scheduler/model/text.h"

namespace bobbin::rpc {
namespace {

using Code = proto::RpcErrorCodeProto;

/// For each frame before the first call, when nothing is known of the client.
constexpr std::size_t kMaxHandshakeFrameBytes = 16 << 10;
/// A batch ends once its replies are this large, so that a client that does not read cannot ask for more.
constexpr std::size_t kMaxBatchReplyBytes = 256 << 10;
/// After a batch, other connections may get a turn.
constexpr int kMaxBatchFrames = 16;

constexpr std::string_view kReplyToBrowser =
    "HTTP/1.1 404 Not Found\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n"
    "This port speaks Hadoop's RPC. For HTTP, use yarn.resourcemanager.webapp.address.\n";

struct Port {
  Protocol protocol;
  ServerLimits limits;
  std::shared_ptr<proto::Buffer> replies = std::make_shared<proto::Buffer>();
  std::chrono::steady_clock::time_point next_complaint;
};

class Connection final : public net::StreamHandler, public std::enable_shared_from_this<Connection> {
 public:
  explicit Connection(std::shared_ptr<Port> port) : port_(std::move(port)), handshake_(port_->protocol) {
    outbox_->buffer = port_->replies;
  }
  ~Connection() override { outbox_->stream = nullptr; }

  void on_open(net::Stream& stream) override { outbox_->stream = &stream; }

  void expect_data() const override {
    prefetch(*this);
    prefetch(*outbox_);
  }

  std::size_t on_data(std::string_view bytes) override {
    std::size_t consumed = 0;
    outbox_->in_batch = true;
    for (int frames = 0; frames < kMaxBatchFrames && outbox_->buffer->size() < kMaxBatchReplyBytes; ++frames) {
      if (is_ending_ || !outbox_->takes_calls()) break;
      const std::size_t taken = has_preamble_ ? take_frame(bytes.substr(consumed)) : take_preamble(bytes);
      if (taken == 0) break;
      consumed += taken;
    }
    outbox_->in_batch = false;
    outbox_->flush(0);
    if (is_ending_) outbox_->stream->close();
    return consumed;
  }

  std::string farewell(std::string_view reason) const override {
    const auto outbox = std::make_shared<Outbox>(Outbox{.buffer = std::make_shared<proto::Buffer>(), .in_batch = true});
    Call(outbox).fail(Code::FATAL_UNKNOWN, kRetriableException, reason);
    return std::string(outbox->buffer->view());
  }

 private:
  std::size_t take_preamble(std::string_view bytes) {
    if (bytes.size() < kPreambleBytes) return 0;
    has_preamble_ = true;
    const Call no_call(outbox_);
    if (bytes.starts_with("GET ")) {
      outbox_->buffer->append(kReplyToBrowser);
      is_ending_ = true;
    } else if (!bytes.starts_with(kMagic) || bytes[kMagic.size()] != kIpcVersion) {
      end(no_call, Code::FATAL_VERSION_MISMATCH, kVersionMismatchException,
          "This port speaks Hadoop's RPC, version 9.");
    } else {
      require(handshake_.begin(bytes[kPreambleBytes - 1]), no_call);
    }
    return kPreambleBytes;
  }

  std::size_t take_frame(std::string_view bytes) {
    const auto length = frame_length(bytes);
    if (!length) return 0;
    const std::size_t limit = handshake_.is_done() ? port_->limits.frame_bytes : kMaxHandshakeFrameBytes;
    if (*length > limit) {
      end(Call(outbox_), Code::FATAL_INVALID_RPC_HEADER, kServerException,
          "A frame of " + std::to_string(*length) + " bytes is over the limit of " + std::to_string(limit) +
              (handshake_.is_done() ? " (ipc.maximum.data.length)." : " for a handshake."));
      return 0;
    }
    if (bytes.size() - kFrameLengthBytes < *length) return 0;
    try {
      return on_frame(bytes.substr(kFrameLengthBytes, *length)) ? kFrameLengthBytes + *length : 0;
    } catch (const proto::Malformed&) {
      end(Call(outbox_), Code::FATAL_DESERIALIZING_REQUEST, kServerException, "A frame is not well-formed protobuf.");
      return 0;
    }
  }

  /// False if the frame must be offered again later.
  bool on_frame(std::string_view frame) {
    const proto::RpcRequestHeaderProto::In header(proto::take_delimited(frame));
    Call call(outbox_, header);
    const int32_t id = header.call_id();
    if (!header.has_call_id() || header.rpc_kind() != proto::RpcKindProto::RPC_PROTOCOL_BUFFER ||
        !header.has_rpc_op() || header.rpc_op() != proto::OperationProto::RPC_FINAL_PACKET) {
      end(call, Code::FATAL_INVALID_RPC_HEADER, kServerException, "A frame's header is not that of a protobuf call.");
    } else if (id >= 0 && handshake_.is_done()) {
      return on_call(frame, call);
    } else if (id == kSaslCallId) {
      require(handshake_.on_sasl(proto::take_delimited(frame), call), call);
    } else if (id == kContextCallId) {
      require(handshake_.on_context(proto::take_delimited(frame), outbox_->stream->peer().host), call);
      outbox_->stream->set_timeout(port_->limits.idle_timeout);
    } else if (id != kPingCallId || !handshake_.is_done()) {
      end(call, Code::FATAL_INVALID_RPC_HEADER, kServerException, "A frame came out of turn.");
    }
    return true;
  }

  bool on_call(std::string_view frame, Call& call) {
    const proto::RequestHeaderProto::In header(proto::take_delimited(frame));
    const std::string_view request = proto::take_delimited(frame);
    if (port_->protocol.identify && !is_identified_ && !identify()) return false;
    is_identified_ = false;
    ++outbox_->waiting;
    std::optional<net::Ticket> ticket = outbox_->stream->admit(request.size());
    if (!ticket) {
      call.fail(Code::ERROR_RPC_SERVER, kRetriableException, "Too many large calls wait for their answers. Try again.");
    } else if (caller_) {
      call.carry(std::move(*ticket));
      dispatch(header, {request, *caller_, handshake_.peer().master}, call);
    } else {
      end(call, Code::FATAL_UNAUTHORIZED, exception_class(caller_.error().code), caller_.error().message);
    }
    return true;
  }

  /// Sets `caller_`, or else pauses the connection until it is set.
  bool identify() {
    outbox_->is_identifying = true;
    port_->protocol.identify(handshake_.peer().identity, [weak = weak_from_this()](Result<service::Caller> caller) {
      const auto self = weak.lock();
      if (!self) return;
      self->caller_ = std::move(caller);
      self->is_identified_ = true;
      self->outbox_->is_identifying = false;
      self->outbox_->stream->set_paused(false);
    });
    return is_identified_;
  }

  void dispatch(const proto::RequestHeaderProto::In& header, const Request& request, const Call& call) const {
    const Protocol& protocol = port_->protocol;
    const std::string_view named = header.declaring_class_protocol_name();
    if (named != protocol.name && (named.empty() || named != protocol.second_name)) {
      return call.fail(Code::ERROR_NO_SUCH_PROTOCOL, kNoSuchProtocolException,
                       "This port serves " + std::string(protocol.name) + ", not " + quote(named) +
                           ". Check the client's address for it.");
    }
    if (header.client_protocol_version() != kProtocolVersion) {
      return call.fail(Code::ERROR_RPC_VERSION_MISMATCH, kVersionMismatchException, "The protocol's version is 1.");
    }
    const auto method = std::ranges::find(protocol.methods, header.method_name(), &Method::name);
    if (method == protocol.methods.end() && !protocol.otherwise) {
      return call.fail(Code::ERROR_NO_SUCH_METHOD, kNoSuchMethodException,
                       "There is no method " + quote(header.method_name()) + ".");
    }
    try {
      if (method == protocol.methods.end()) return protocol.otherwise(header.method_name(), request, call);
      method->handle(request, call);
    } catch (const proto::ListTooLong&) {
      call.fail({ErrorCode::kBadArgument,
                 "A list in a request may have at most " + std::to_string(proto::kMaxListEntries) + " entries."});
    }
  }

  void require(const Handshake::Outcome& outcome, const Call& call) {
    if (!outcome) end(call, Code::FATAL_UNAUTHORIZED, outcome.error().exception, outcome.error().message);
  }

  void end(const Call& call, Code code, std::string_view exception, std::string_view message) {
    call.fail(code, exception, message);
    is_ending_ = true;
    const auto now = std::chrono::steady_clock::now();
    if (now < port_->next_complaint) return;
    port_->next_complaint = now + std::chrono::seconds(1);
    LOG(WARNING) << "Closing the connection from " << to_string(outbox_->stream->peer()) << ": " << message;
  }

  std::shared_ptr<Port> port_;
  std::shared_ptr<Outbox> outbox_ = std::make_shared<Outbox>();
  Handshake handshake_;
  Result<service::Caller> caller_{service::Caller()};
  /// Holds for one call only, so that a change of groups or of proxy users reaches open connections.
  bool is_identified_ = false;
  bool has_preamble_ = false;
  bool is_ending_ = false;
};

}  // namespace

Result<void> serve(net::Listener& listener, Protocol protocol, const ServerLimits& limits) {
  return net::serve_streams(listener, limits.streams, connection_factory(std::move(protocol), limits));
}

net::StreamHandlerFactory connection_factory(Protocol protocol, const ServerLimits& limits) {
  const auto port = std::make_shared<Port>(Port{std::move(protocol), limits});
  return [port] { return std::make_shared<Connection>(port); };
}

}  // namespace bobbin::rpc

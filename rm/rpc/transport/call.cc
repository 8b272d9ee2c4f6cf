#include "rm/rpc/transport/call.h"

#include "rm/rpc/transport/remote_error.h"

namespace bobbin::rpc {
namespace {

struct Empty {
  using Out = proto::Writer;
};

}  // namespace

void Outbox::flush(std::size_t start) const {
  if (stream != nullptr) {
    stream->send(buffer->view().substr(start));
    stream->set_paused(!takes_calls());
  }
  // What lies before `start` is another connection's batch, one of whose calls set off this reply.
  if (start == 0) return buffer->clear();
  buffer->truncate(start);
}

Call::Call(std::shared_ptr<Outbox> outbox, const proto::RpcRequestHeaderProto::In& header)
    : outbox_(std::move(outbox)), id_(header.call_id()), retry_count_(header.retry_count()) {
  client_id_size_ = header.client_id().copy(client_id_.data(), client_id_.size());
}

void Call::reply(const Result<void>& result) const {
  if (!result) return fail(result.error());
  reply<Empty>([](const proto::Writer&) {});
}

void Call::fail(const Error& error) const {
  fail(proto::RpcErrorCodeProto::ERROR_APPLICATION, exception_class(error.code), error.message);
}

void Call::fail(proto::RpcErrorCodeProto code, std::string_view exception, std::string_view message) const {
  const std::size_t start = outbox_->buffer->size();
  {
    const FrameWriter frame(*outbox_->buffer);
    const auto out = frame.add<proto::RpcResponseHeaderProto>();
    const bool is_fatal = code >= proto::RpcErrorCodeProto::FATAL_UNKNOWN;
    write_header(out, is_fatal ? proto::RpcStatusProto::FATAL : proto::RpcStatusProto::ERROR);
    out.exception_class_name(exception);
    out.error_msg(message);
    out.error_detail(code);
  }
  complete(start);
}

void Call::write_header(const proto::RpcResponseHeaderProto::Out& out, proto::RpcStatusProto status) const {
  out.call_id(static_cast<uint32_t>(id_));
  out.status(status);
  out.server_ipc_version_num(kIpcVersion);
  out.client_id({client_id_.data(), client_id_size_});
  out.retry_count(retry_count_);
}

void Call::complete(std::size_t start) const {
  if (id_ >= 0) --outbox_->waiting;
  if (!outbox_->in_batch) outbox_->flush(start);
}

}  // namespace bobbin::rpc

#include "rm/thrift/transport/codec.h"

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <memory>

#include "rm/thrift/transport/limits.h"

namespace bobbin::thrift {
namespace {

using apache::thrift::transport::TMemoryBuffer;

/// The buffer only observes the bytes, though its constructor does not say so.
std::shared_ptr<TMemoryBuffer> observe(std::string_view bytes) {
  return std::make_shared<TMemoryBuffer>(reinterpret_cast<uint8_t*>(const_cast<char*>(bytes.data())), bytes.size());
}

/// Nothing in a message has more parts than the message has bytes. Thrift takes a limit of 0 to mean none.
uint32_t limit_within(std::string_view message, uint32_t limit) {
  return std::clamp<std::size_t>(message.size(), 1, limit);
}

}  // namespace

Decoder::Decoder(std::string_view message)
    : BinaryProtocol(observe(message)), entries_left_(limit_within(message, kMaxEntries)) {
  setStringSizeLimit(limit_within(message, kMaxStringBytes));
  setContainerSizeLimit(entries_left_);
  setRecurisionLimit(kMaxNesting);
}

uint32_t Decoder::readListBegin_virt(protocol::TType& type, uint32_t& size) {
  const uint32_t bytes = readListBegin(type, size);
  count_entries(size);
  return bytes;
}

uint32_t Decoder::readSetBegin_virt(protocol::TType& type, uint32_t& size) { return readListBegin_virt(type, size); }

uint32_t Decoder::readMapBegin_virt(protocol::TType& key_type, protocol::TType& value_type, uint32_t& size) {
  const uint32_t bytes = readMapBegin(key_type, value_type, size);
  count_entries(size);
  return bytes;
}

void Decoder::finish() const {
  if (trans_->available_read() == 0) return;
  throw protocol::TProtocolException(protocol::TProtocolException::INVALID_DATA, "Bytes follow the call.");
}

void Decoder::count_entries(uint32_t count) {
  if (count > entries_left_) throw protocol::TProtocolException(protocol::TProtocolException::SIZE_LIMIT);
  entries_left_ -= count;
}

Encoder::Encoder(const std::string& method, protocol::TMessageType type, int32_t sequence)
    : BinaryProtocol(std::make_shared<TMemoryBuffer>()) {
  writeI32(0);
  writeMessageBegin(method, type, sequence);
}

uint32_t Encoder::writeString_virt(const std::string& text) {
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; });
  return is_ascii ? writeString(text) : writeString(boost::locale::conv::utf_to_utf<char>(text));
}

std::string_view Encoder::finish() {
  uint8_t* bytes = nullptr;
  uint32_t size = 0;
  trans_->getBuffer(&bytes, &size);
  boost::endian::store_big_u32(bytes, size - kFrameHeaderBytes);
  return {reinterpret_cast<const char*>(bytes), size};
}

}  // namespace bobbin::thrift

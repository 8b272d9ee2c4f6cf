#pragma once

#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/transport/TBufferTransports.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace bobbin::thrift {

namespace protocol = apache::thrift::protocol;
using BinaryProtocol = protocol::TBinaryProtocolT<apache::thrift::transport::TMemoryBuffer>;

/// A frame starts with the length of the rest.
inline constexpr std::size_t kFrameHeaderBytes = 4;

/// Reads one message in place, and throws a `TException` if it is malformed. Each length is checked against the limits,
/// and against the size of the message, before anything is allocated for it.
class Decoder final : public BinaryProtocol {
 public:
  explicit Decoder(std::string_view message);

  uint32_t readListBegin_virt(protocol::TType& type, uint32_t& size) override;
  uint32_t readSetBegin_virt(protocol::TType& type, uint32_t& size) override;
  uint32_t readMapBegin_virt(protocol::TType& key_type, protocol::TType& value_type, uint32_t& size) override;
  /// Throws if any bytes are left.
  void finish() const;

 private:
  void count_entries(uint32_t count);

  uint32_t entries_left_;
};

/// Writes one message, in its frame.
class Encoder final : public BinaryProtocol {
 public:
  Encoder(const std::string& method, protocol::TMessageType type, int32_t sequence);

  /// Drops bytes that are not UTF-8. Otherwise one user's application name could break every Python client's listing.
  uint32_t writeString_virt(const std::string& text) override;
  /// Good for as long as the encoder.
  std::string_view finish();
};

}  // namespace bobbin::thrift

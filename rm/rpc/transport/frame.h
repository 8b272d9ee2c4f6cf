#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "rm/proto/writer.h"

namespace bobbin::rpc {

// A client opens with "hrpc", the version, a service class and a way to authenticate. Frames follow in both directions.

inline constexpr std::string_view kMagic = "hrpc";
inline constexpr std::size_t kPreambleBytes = 7;
inline constexpr char kIpcVersion = 9;
inline constexpr char kNoSasl = 0;
inline constexpr char kSasl = '\xDF';
/// Of every YARN protocol.
inline constexpr uint64_t kProtocolVersion = 1;

// Ids of frames that are not calls.
inline constexpr int32_t kNoCallId = -1;
inline constexpr int32_t kContextCallId = -3;
inline constexpr int32_t kPingCallId = -4;
inline constexpr int32_t kSaslCallId = -33;

inline constexpr std::size_t kFrameLengthBytes = 4;

/// The length that the first frame in `bytes` declares, once that much has arrived.
std::optional<std::size_t> frame_length(std::string_view bytes);

/// Appends one frame to a buffer: a length, then messages that each have their own. It is whole once this is gone.
class FrameWriter {
 public:
  explicit FrameWriter(proto::Buffer& buffer);
  FrameWriter(const FrameWriter&) = delete;
  ~FrameWriter();

  template <typename Message>
  typename Message::Out add() const {
    return typename Message::Out(proto::Delimited{buffer_});
  }
  void add(std::string_view encoded) const { proto::Writer(proto::Delimited{buffer_}).merge(encoded); }

 private:
  proto::Buffer& buffer_;
  std::size_t start_;
};

}  // namespace bobbin::rpc

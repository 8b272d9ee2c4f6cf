#include "rm/rpc/transport/frame.h"

#include <boost/endian/conversion.hpp>

namespace bobbin::rpc {

std::optional<std::size_t> frame_length(std::string_view bytes) {
  if (bytes.size() < kFrameLengthBytes) return std::nullopt;
  return boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(bytes.data()));
}

FrameWriter::FrameWriter(proto::Buffer& buffer) : buffer_(buffer), start_(buffer.size()) {
  buffer.append({"\0\0\0\0", kFrameLengthBytes});
}

FrameWriter::~FrameWriter() {
  boost::endian::store_big_u32(reinterpret_cast<unsigned char*>(buffer_.data() + start_),
                               buffer_.size() - start_ - kFrameLengthBytes);
}

}  // namespace bobbin::rpc

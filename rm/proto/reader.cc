#include "rm/proto/reader.h"

namespace bobbin::proto {

std::string_view take_delimited(std::string_view& bytes) {
  const char* start = bytes.data();
  const uint64_t size = protozero::decode_varint(&start, start + bytes.size());
  bytes.remove_prefix(start - bytes.data());
  if (size > bytes.size()) throw protozero::end_of_buffer_exception();
  bytes.remove_prefix(size);
  return {start, size};
}

}  // namespace bobbin::proto

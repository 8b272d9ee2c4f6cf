#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <protozero/varint.hpp>
#include <string_view>

#include "rm/proto/encoding.h"

namespace bobbin::proto {

/// Growing bytes. Unlike a string's, its appends are inlined, and it does not fill what it reserves.
class Buffer {
 public:
  char* data() { return bytes_.get(); }
  std::size_t size() const { return size_; }
  std::string_view view() const { return {bytes_.get(), size_}; }

  void truncate(std::size_t size) { size_ = size; }
  /// Keeps the memory for the next use, unless it is a lot.
  void clear();

  void append(std::string_view bytes) {
    std::copy(bytes.begin(), bytes.end(), room(bytes.size()));
    size_ += bytes.size();
  }
  void append_varint(uint64_t value) {
    size_ += protozero::add_varint_to_buffer(room(protozero::max_varint_length), value);
  }
  /// Puts the length of the bytes from `start` on in place of the one byte before them.
  void prefix_length(std::size_t start) {
    if (size_ - start >= 0x80) return prefix_long_length(start);
    bytes_[start - 1] = static_cast<char>(size_ - start);
  }

 private:
  char* room(std::size_t count) {
    if (capacity_ - size_ < count) grow(count);
    return bytes_.get() + size_;
  }
  void grow(std::size_t count);
  void prefix_long_length(std::size_t start);

  std::unique_ptr<char[]> bytes_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// Asks a `Writer` to put its length first.
struct Delimited {
  Buffer& buffer;
};

/// Appends one message to a buffer, field by field, in the order of the calls. A nested message's writer must be gone
/// before its parent's is used again.
class Writer {
 public:
  explicit Writer(Buffer& buffer) : buffer_(buffer) {}
  explicit Writer(Delimited delimited) : buffer_(delimited.buffer), start_(buffer_.size() + 1) {
    buffer_.append_varint(0);
  }
  Writer(const Writer&) = delete;
  ~Writer() {
    if (start_ != 0) buffer_.prefix_length(start_);
  }

  /// Appends fields that are encoded already.
  void merge(std::string_view encoded) const { buffer_.append(encoded); }

 protected:
  template <typename Integer>
  void put(uint32_t number, Integer value) const {
    put_tag(number, WireType::varint);
    buffer_.append_varint(static_cast<uint64_t>(value));
  }
  void put(uint32_t number, Zigzag value) const { put(number, protozero::encode_zigzag32(value)); }
  void put(uint32_t number, float value) const;
  void put(uint32_t number, std::string_view value) const;

  template <typename Out>
  Out nest(uint32_t number) const {
    put_tag(number, WireType::length_delimited);
    return Out(Delimited{buffer_});
  }

 private:
  void put_tag(uint32_t number, WireType type) const {
    buffer_.append_varint((number << 3) | static_cast<uint32_t>(type));
  }

  Buffer& buffer_;
  /// Where the fields begin, or 0 if no length comes before them.
  std::size_t start_ = 0;
};

}  // namespace bobbin::proto

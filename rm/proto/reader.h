#pragma once

#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <cstdint>
#include <iterator>
#include <protozero/pbf_reader.hpp>
#include <string_view>
#include <vector>

#include "rm/proto/encoding.h"

namespace bobbin::proto {

/// What reading throws, as it comes to bytes that are not a message.
using Malformed = protozero::exception;

/// An entry takes two bytes to send and far more to hold, so a frame's size alone is too loose a bound.
inline constexpr uint32_t kMaxListEntries = 500'000;

/// What reading throws, as it comes to an entry past `kMaxListEntries`.
struct ListTooLong : Malformed {};

/// Takes one message, with the length before it, off the front of `bytes`.
std::string_view take_delimited(std::string_view& bytes);

/// The values of a repeated string or message field, read as they are visited.
template <typename Value>
class Repeated {
 public:
  Repeated(std::string_view message, uint32_t number) : fields_(message.data(), message.size()), number_(number) {
    ++*this;
  }

  bool empty() const { return current_.data() == nullptr; }
  Repeated begin() const { return *this; }
  std::default_sentinel_t end() const { return {}; }

  Value operator*() const { return Value(std::string_view(current_.data(), current_.size())); }
  void operator++() {
    current_ = fields_.next(number_, WireType::length_delimited) ? fields_.get_view() : protozero::data_view();
    if (!empty() && ++count_ > kMaxListEntries) throw ListTooLong();
  }
  bool operator==(std::default_sentinel_t) const { return empty(); }

 private:
  protozero::pbf_reader fields_;
  uint32_t number_;
  uint32_t count_ = 0;
  protozero::data_view current_;
};

/// A view of one message, whose bytes must outlive it. It finds its own fields in one pass and copies nothing; a nested
/// message is read each time that it is asked for. Of a field that is sent twice, the last counts. An
/// enum's unknown value counts as absent.
template <uint32_t kLastNumber>
class Reader {
 public:
  explicit Reader(std::string_view bytes = {}) : bytes_(bytes) {
    if (note_in_order()) return;
    // Through a copy, so that nothing takes the address of this one, and its fields can stay in registers.
    const Fields fields = read_in_any_order(bytes);
#pragma GCC unroll 64
    for (uint32_t number = 1; number <= kLastNumber; ++number) note(number, fields.types[number], fields.slots[number]);
  }

  /// The whole message, with the fields that the schema leaves out.
  std::string_view encoded() const { return bytes_; }

 protected:
  template <typename Value>
  bool has(uint32_t number) const {
    if (fields_.types[number] != wire_type_of<Value>()) return false;
    if constexpr (std::is_enum_v<Value>) return is_known(decode<Value>(fields_.slots[number]));
    return true;
  }

  template <typename Value>
  Value get(uint32_t number) const {
    return has<Value>(number) ? decode<Value>(fields_.slots[number]) : Value();
  }
  template <typename Value>
  Value get(uint32_t number, Value absent) const {
    return has<Value>(number) ? decode<Value>(fields_.slots[number]) : absent;
  }

  template <typename Value>
  auto each(uint32_t number) const {
    if constexpr (std::is_enum_v<Value>) {
      return enum_values<Value>(number);
    } else {
      return Repeated<Value>(fields_.types[number] == WireType::unknown ? std::string_view() : bytes_, number);
    }
  }

 private:
  /// From this number on, a tag takes more than one byte.
  static constexpr uint32_t kFirstLongTag = 16;

  /// A number, or where some bytes are and how many.
  struct Slot {
    const char* data;
    uint64_t value;
  };

  struct Fields {
    std::array<WireType, kLastNumber + 1> types;
    std::array<Slot, kLastNumber + 1> slots;
  };

  void note(uint32_t number, WireType type, const Slot& slot) {
    fields_.types[number] = type;
    fields_.slots[number] = slot;
  }

  /// Senders write fields in the order of their numbers, so each can be expected in its turn. False if some were not.
  [[gnu::always_inline]] bool note_in_order() {
    const char* next = bytes_.data();
    const char* const end = next + bytes_.size();
#pragma GCC unroll 64
    for (uint32_t number = 1; number <= kLastNumber; ++number) {
      WireType type = WireType::unknown;
      Slot slot{};
      if (number < kFirstLongTag) {
        while (next != end && static_cast<unsigned char>(*next) >> 3U == number) {
          type = static_cast<WireType>(*next++ & 7);
          if (!take_value(type, next, end, slot)) return false;
        }
      }
      note(number, type, slot);
    }
    while (next != end) {
      const auto tag = static_cast<unsigned char>(*next++);
      Slot unused{};
      const bool is_out_of_order = tag >> 3U <= kLastNumber;
      if (is_out_of_order || tag >> 3U >= kFirstLongTag) return false;
      if (!take_value(static_cast<WireType>(tag & 7U), next, end, unused)) return false;
    }
    return true;
  }

  /// False for a rare type, and for a value that is cut short.
  [[gnu::always_inline]] static bool take_value(WireType type, const char*& next, const char* end, Slot& slot) {
    if (type == WireType::fixed32 && end - next >= 4) {
      slot = {nullptr, boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(next))};
      next += 4;
      return true;
    }
    if (type != WireType::varint && type != WireType::length_delimited) return false;
    const uint64_t value = protozero::decode_varint(&next, end);
    slot = {next, value};
    if (type == WireType::varint) return true;
    if (value > static_cast<uint64_t>(end - next)) return false;
    next += value;
    return true;
  }

  [[gnu::noinline]] static Fields read_in_any_order(std::string_view bytes) {
    Fields found{};
    found.types.fill(WireType::unknown);
    for (protozero::pbf_reader field(bytes.data(), bytes.size()); field.next();) {
      const uint32_t number = field.tag();
      const WireType type = field.wire_type();
      if (number > kLastNumber || type == WireType::fixed64) {
        field.skip();
        continue;
      }
      found.types[number] = type;
      if (type == WireType::length_delimited) {
        const protozero::data_view view = field.get_view();
        found.slots[number] = {view.data(), view.size()};
      } else {
        found.slots[number] = {nullptr, type == WireType::varint ? field.get_uint64() : field.get_fixed32()};
      }
    }
    return found;
  }

  template <typename Value>
  static Value decode(const Slot& slot) {
    if constexpr (wire_type_of<Value>() == WireType::length_delimited) {
      return Value(std::string_view(slot.data, slot.value));
    } else if constexpr (std::is_same_v<Value, float>) {
      return std::bit_cast<float>(static_cast<uint32_t>(slot.value));
    } else if constexpr (std::is_same_v<Value, Zigzag>) {
      return protozero::decode_zigzag32(static_cast<uint32_t>(slot.value));
    } else {
      return static_cast<Value>(slot.value);
    }
  }

  /// Senders may pack these or not.
  template <typename Enum>
  std::vector<Enum> enum_values(uint32_t number) const {
    std::vector<Enum> values;
    for (protozero::pbf_reader fields(bytes_.data(), bytes_.size()); fields.next(number);) {
      if (fields.wire_type() == WireType::varint) {
        values.push_back(static_cast<Enum>(fields.get_enum()));
      } else if (fields.wire_type() == WireType::length_delimited) {
        for (const int32_t value : fields.get_packed_enum()) values.push_back(static_cast<Enum>(value));
      } else {
        fields.skip();
      }
      if (values.size() > kMaxListEntries) throw ListTooLong();
    }
    std::erase_if(values, [](Enum value) { return !is_known(value); });
    return values;
  }

  std::string_view bytes_;
  Fields fields_{};
};

}  // namespace bobbin::proto

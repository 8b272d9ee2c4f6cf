#pragma once

#include <cstdint>
#include <protozero/types.hpp>
#include <string_view>
#include <type_traits>

namespace bobbin::proto {

using WireType = protozero::pbf_wire_type;

/// The value of a `sint32` field.
struct Zigzag {
  constexpr Zigzag(int32_t number = 0) : value(number) {}
  constexpr operator int32_t() const { return value; }

  int32_t value;
};

template <typename Value>
constexpr WireType wire_type_of() {
  if (std::is_same_v<Value, float>) return WireType::fixed32;
  return std::is_constructible_v<Value, std::string_view> ? WireType::length_delimited : WireType::varint;
}

}  // namespace bobbin::proto

#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace bobbin::webapp {

/// Room for any double without an exponent.
using Digits = std::array<char, 400>;

inline std::string_view spell_whole_number(Digits& digits, int64_t number) {
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

/// The fewest digits that read back as `number`, always with a fraction: "75.0", "8.333334". What is not finite, which
/// JSON cannot say, is "0.0".
template <std::floating_point Number>
std::string_view spell_decimal(Digits& digits, Number number) {
  if (!std::isfinite(number) || number == 0) return "0.0";
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number, std::chars_format::fixed).ptr;
  if (number == std::trunc(number)) {
    *end++ = '.';
    *end++ = '0';
  }
  return {digits.data(), end};
}

std::string decimal(std::floating_point auto number) {
  Digits digits;
  return std::string(spell_decimal(digits, number));
}

/// Nothing unless all of `text` is a decimal number that fits.
inline std::optional<int64_t> parse_whole_number(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace bobbin::webapp

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "scheduler/model/time.h"

namespace bobbin::conf {

/// Longer times are cut to this, so that adding one to a clock cannot overflow.
inline constexpr Duration kLongestDuration = std::chrono::years(100);

// The spellings of values that Hadoop accepts. Each function trims its text, and gives nothing if it is malformed.

/// Decimal with an optional sign, or hexadecimal after "0x".
std::optional<int64_t> parse_integer(std::string_view text);
/// As Java reads it: "1e3", "0.5f", "1.", "0x1p3", "NaN" and "Infinity" are all numbers.
std::optional<float> parse_float(std::string_view text);
std::optional<double> parse_double(std::string_view text);
/// "true" or "false", in any case.
std::optional<bool> parse_boolean(std::string_view text);
/// A whole number with the suffix ns, us, ms, s, m, h or d; without one it counts `unit`s.
std::optional<Duration> parse_duration(std::string_view text, Duration unit);

/// Whether it holds a character that looks like a space or like nothing, as text from web pages does.
bool has_invisible_character(std::string_view text);

}  // namespace bobbin::conf

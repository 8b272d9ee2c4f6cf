#include "conf/properties/values.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <string>

#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

std::optional<int64_t> parse_in_base(std::string_view text, int base) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  int64_t number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (fault != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// C reads all that Java does, less the type suffix; it also reads "inf", "nan" and "0x10", which Java does not.
template <typename Real>
std::optional<Real> parse_real(std::string_view text, Real (*convert)(const char*, char**)) {
  text = trim(text);
  const std::string_view magnitude = text.substr(text.starts_with('+') || text.starts_with('-') ? 1 : 0);
  if (magnitude != "NaN" && magnitude != "Infinity") {
    if (magnitude.find_first_of(".0123456789") != 0) return std::nullopt;
    const bool hexadecimal = magnitude.starts_with("0x") || magnitude.starts_with("0X");
    if (hexadecimal && magnitude.find_first_of("pP") == std::string_view::npos) return std::nullopt;
    if (text.find_last_of("fFdD") == text.size() - 1) text.remove_suffix(1);
  }
  const std::string terminated(text);
  char* end = nullptr;
  const Real number = convert(terminated.c_str(), &end);
  if (end != terminated.c_str() + terminated.size()) return std::nullopt;
  return number;
}

}  // namespace

std::optional<int64_t> parse_integer(std::string_view text) {
  text = trim(text);
  const std::string_view sign = text.substr(0, text.starts_with('-') ? 1 : 0);
  const std::string_view magnitude = text.substr(sign.size());
  if (!magnitude.starts_with("0x") && !magnitude.starts_with("0X")) return parse_in_base(text, 10);
  return parse_in_base(std::string(sign).append(magnitude.substr(2)), 16);
}

std::optional<float> parse_float(std::string_view text) { return parse_real<float>(text, std::strtof); }

std::optional<double> parse_double(std::string_view text) { return parse_real<double>(text, std::strtod); }

std::optional<bool> parse_boolean(std::string_view text) {
  const std::string word = to_lower(trim(text));
  if (word != "true" && word != "false") return std::nullopt;
  return word == "true";
}

std::optional<Duration> parse_duration(std::string_view text, Duration unit) {
  struct Suffix {
    std::string_view letters;
    std::chrono::nanoseconds worth;
  };
  static constexpr std::array<Suffix, 7> kSuffixes{{{"ns", std::chrono::nanoseconds(1)},
                                                    {"us", std::chrono::microseconds(1)},
                                                    {"ms", std::chrono::milliseconds(1)},
                                                    {"s", std::chrono::seconds(1)},
                                                    {"m", std::chrono::minutes(1)},
                                                    {"h", std::chrono::hours(1)},
                                                    {"d", std::chrono::days(1)}}};
  const std::string lower = to_lower(trim(text));
  const auto* found =
      std::ranges::find_if(kSuffixes, [&](const Suffix& each) { return lower.ends_with(each.letters); });
  const Suffix suffix = found == kSuffixes.end() ? Suffix{"", unit} : *found;
  const std::optional<int64_t> count = parse_in_base(lower.substr(0, lower.size() - suffix.letters.size()), 10);
  if (!count) return std::nullopt;
  const int64_t most = kLongestDuration / suffix.worth;
  return std::chrono::duration_cast<Duration>(std::clamp(*count, -most, most) * suffix.worth);
}

bool has_invisible_character(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; })) return false;
  static constexpr std::string_view kInvisible[] = {"\u00A0", "\u200B", "\u202F", "\u3000", "\uFEFF"};
  return std::ranges::any_of(kInvisible, [text](std::string_view each) { return text.find(each) != text.npos; });
}

}  // namespace bobbin::conf

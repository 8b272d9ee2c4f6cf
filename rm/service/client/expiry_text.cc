#include "rm/service/client/expiry_text.h"

#include <array>
#include <charconv>
#include <ctime>

namespace bobbin::service {
namespace {

constexpr const char* kWholeSecondsFormat = "%Y-%m-%dT%H:%M:%S";

}  // namespace

std::string format_expiry(Time expiry) {
  const auto whole = std::chrono::floor<std::chrono::seconds>(expiry);
  const std::time_t seconds = whole.time_since_epoch().count();
  std::tm fields{};
  gmtime_r(&seconds, &fields);
  std::array<char, 64> text{};
  std::strftime(text.data(), text.size(), kWholeSecondsFormat, &fields);
  return std::string(text.data()) + '.' + std::to_string(1000 + (expiry - whole).count()).substr(1) + "+0000";
}

std::optional<Time> parse_expiry(std::string_view text) {
  const std::string terminated(text);
  const char* const end = terminated.c_str() + terminated.size();
  std::tm fields{};
  const char* fraction = strptime(terminated.c_str(), kWholeSecondsFormat, &fields);
  if (fraction == nullptr || *fraction != '.') return std::nullopt;

  uint16_t milliseconds = 0;
  const auto [offset, error] = std::from_chars(fraction + 1, end, milliseconds);
  std::tm zone{};
  if (error != std::errc() || milliseconds > 999 || strptime(offset, "%z", &zone) != end) return std::nullopt;
  return Time(std::chrono::seconds(timegm(&fields) - zone.tm_gmtoff) + Duration(milliseconds));
}

}  // namespace bobbin::service

#include "conf/properties/reader.h"

#include <algorithm>
#include <utility>

#include "conf/properties/expansion.h"
#include "conf/properties/values.h"
#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

/// A list in a value takes many times the room of its text.
constexpr std::size_t kMaxValueBytes = std::size_t{4} << 20;

const Variables& no_variables() {
  static const Variables kNone;
  return kNone;
}

}  // namespace

Reader::Reader(const Properties& properties, const Variables& variables, Problems& problems)
    : properties_(properties), variables_(variables), problems_(problems), expansion_budget_(kMaxExpansionBytes) {
  entries_.reserve(properties.all().size());
  for (const auto& [key, property] : properties.all()) entries_.emplace(key, Entry{&property});
}

Reader::Reader(const Properties& properties, Problems& problems) : Reader(properties, no_variables(), problems) {}

Origin Reader::origin(std::string_view key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? Origin() : found->second.property->origin;
}

std::optional<std::string> Reader::text(std::string_view key) {
  const auto found = entries_.find(key);
  if (found == entries_.end()) {
    if (!key.starts_with("yarn.scheduler.capacity.root.")) missed_.emplace_back(key);
    return std::nullopt;
  }
  found->second.read = true;
  const std::string& value = found->second.property->value;
  if (has_invisible_character(value) && !std::exchange(found->second.warned, true)) {
    warn(key, quote(value) + " holds a no-break or zero-width space, which counts as a letter; type it again");
  }
  std::optional<std::string> result = value.find("${") == std::string::npos ? value : expanded(key, value);
  if (!result || result->size() <= kMaxValueBytes) return result;
  if (first_report(key)) error(key, "a value is limited to " + std::to_string(kMaxValueBytes >> 20) + " MiB");
  return std::nullopt;
}

std::optional<std::string> Reader::expanded(std::string_view key, const std::string& value) {
  const auto key_value = [this](std::string_view name) -> const std::string* {
    const auto found = entries_.find(name);
    if (found == entries_.end()) return nullptr;
    found->second.read = true;
    return &found->second.property->value;
  };
  Expansion expansion = expand(value, variables_, key_value, expansion_budget_, is_secret_);
  if (expansion.end == Expansion::End::kComplete) return std::move(expansion.text);

  const std::string variable = "the variable " + quote(expansion.name);
  const bool undefined = expansion.end == Expansion::End::kUndefinedName;
  if (undefined || expansion.end == Expansion::End::kSelfReference) {
    if (!std::exchange(entries_.at(key).warned, true)) {
      warn(key, variable + (undefined ? " is not defined" : " refers to itself") + ", so it stays as it is written");
    }
    return std::move(expansion.text);
  }
  if (!first_report(key)) return std::nullopt;
  if (expansion.end == Expansion::End::kSecret) {
    error(key, variable + " is named like a secret, and every user can see this setting; write the value out");
  } else if (expansion.end == Expansion::End::kTooManySteps) {
    error(key, quote(value) + " needs more than " + std::to_string(kMaxSubstitutions) +
                   " substitutions; look for a loop through " + variable);
  } else {
    error(key, variable + " takes the configuration past " + std::to_string(kMaxExpansionBytes >> 20) +
                   " MiB of substituted text; use shorter values");
  }
  return std::nullopt;
}

std::optional<std::string> Reader::trimmed(std::string_view key) {
  const std::optional<std::string> value = text(key);
  if (!value) return std::nullopt;
  return std::string(trim(*value));
}

std::optional<std::vector<std::string>> Reader::list(std::string_view key) {
  const std::optional<std::string> value = text(key);
  if (!value) return std::nullopt;
  return split_list(*value);
}

template <typename Parse>
auto Reader::parsed(std::string_view key, std::string_view expected, Parse parse) -> decltype(parse(key)) {
  const std::optional<std::string> value = text(key);
  if (!value) return std::nullopt;
  const auto result = parse(*value);
  if (!result) reject(key, expected);
  return result;
}

std::optional<int64_t> Reader::integer(std::string_view key, int64_t least, int64_t most) {
  const std::optional<int64_t> number = parsed(key, "a whole number", parse_integer);
  if (!number || (*number >= least && *number <= most)) return number;
  reject(key, *number < least ? std::to_string(least) + " or more" : std::to_string(most) + " or less");
  return std::nullopt;
}

std::optional<int32_t> Reader::int32(std::string_view key, int32_t least) {
  return integer(key, least, std::numeric_limits<int32_t>::max());
}

std::optional<int64_t> Reader::int64(std::string_view key, int64_t least) {
  return integer(key, least, std::numeric_limits<int64_t>::max());
}

std::optional<float> Reader::float32(std::string_view key) {
  return parsed(key, "a number such as 25 or 0.5", parse_float);
}

std::optional<double> Reader::float64(std::string_view key) {
  return parsed(key, "a number such as 25 or 0.5", parse_double);
}

std::optional<bool> Reader::boolean(std::string_view key) {
  const std::optional<std::string> value = trimmed(key);
  if (!value || value->empty()) return std::nullopt;
  const std::optional<bool> truth = parse_boolean(*value);
  if (!truth && first_report(key)) warn(key, quote(*value) + " is neither true nor false, so the default applies");
  return truth;
}

std::optional<Duration> Reader::count_of(std::string_view key, Duration unit, int64_t least) {
  const std::optional<int64_t> count = int64(key, least);
  if (!count) return std::nullopt;
  const int64_t most = kLongestDuration / unit;
  return std::clamp(*count, -most, most) * unit;
}

std::optional<Duration> Reader::duration(std::string_view key, Duration unit) {
  return parsed(key, "a time such as 500ms, 30s, 10m or 2h",
                [unit](std::string_view value) { return parse_duration(value, unit); });
}

void Reader::error(std::string_view key, std::string message) {
  problems_.push_back({Problem::Severity::kError, origin(key), std::string(key), std::move(message)});
}

void Reader::warn(std::string_view key, std::string message) {
  problems_.push_back({Problem::Severity::kWarning, origin(key), std::string(key), std::move(message)});
}

void Reader::reject(std::string_view key, std::string_view expected) {
  const std::string value = trimmed(key).value_or("");
  if (first_report(key)) error(key, quote(value).append(" is not ").append(expected));
}

bool Reader::first_report(std::string_view key) {
  const auto found = entries_.find(key);
  return found == entries_.end() || !std::exchange(found->second.reported, true);
}

void Reader::mark_read(std::string_view key) {
  if (const auto found = entries_.find(key); found != entries_.end()) found->second.read = true;
}

bool Reader::was_read(std::string_view key) const {
  const auto found = entries_.find(key);
  return found != entries_.end() && found->second.read;
}

std::vector<std::string_view> Reader::unread(std::string_view prefix) const {
  std::vector<std::string_view> keys;
  for (const auto& [key, entry] : entries_) {
    if (!entry.read && key.starts_with(prefix)) keys.push_back(key);
  }
  std::ranges::sort(keys);
  return keys;
}

}  // namespace bobbin::conf

#include "conf/yunikorn/quantities.h"

#include <algorithm>

#include "conf/properties/values.h"
#include "conf/yunikorn/fields.h"
#include "scheduler/model/resource.h"
#include "scheduler/model/text.h"

namespace bobbin::yunikorn {
namespace {

constexpr int64_t kMebibyte = int64_t{1} << 20;

/// In bytes for memory and in thousandths for vcore.
std::optional<int64_t> parse_quantity(std::string_view text, bool is_vcore) {
  text = trim(text);
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  const std::string_view suffix = trim(text.substr(digits.size()));
  const std::optional<int64_t> number = conf::parse_integer(digits);
  if (!number || (is_vcore && suffix == "m")) return number;

  const bool binary = suffix.size() == 2 && suffix[1] == 'i';
  std::size_t power = 0;
  if (!suffix.empty()) {
    power = std::string_view(binary ? "KMGTPE" : "kMGTPE").find(suffix[0]) + 1;
    if (power == 0 || (suffix.size() > 1 && !binary)) return std::nullopt;
  }
  int64_t quantity = 0;
  bool overflow = __builtin_mul_overflow(*number, is_vcore ? 1000 : 1, &quantity);
  for (; power > 0; --power) overflow |= __builtin_mul_overflow(quantity, binary ? 1024 : 1000, &quantity);
  return overflow ? std::nullopt : std::optional(quantity);
}

/// Why the type cannot be one of Hadoop's custom types; empty if it can.
std::string_view why_no_custom_type(const std::string& name, const std::vector<std::string>& custom_types) {
  if (name == "cpu" || name == "vcores" || name == "memory-mb" || to_lower(name) == "memory") {
    return "it limits nothing in YuniKorn, whose names are memory and vcore";
  }
  if (name == "pods") return "containers are not counted as a resource";
  if (!is_made_of(name, "._-/")) return "it cannot be the name of a resource type";
  if (custom_types.size() + 2 == kMaxResourceTypes && std::ranges::count(custom_types, name) == 0) {
    return "there is no room for more custom types";
  }
  return "";
}

void warn_of_rounding(const YamlEntry& pair, int64_t quantity, Findings& findings) {
  if (pair.key == "memory" && quantity > 0 && quantity < kMebibyte) {
    findings.warn(pair.line, cat("the memory ", quote(pair->text), " counts bytes, and comes to 0 MB; if the file is ",
                                 "for a YuniKorn before 1.0, add M to memory and m to vcore"));
  } else if (pair.key == "vcore" && quantity % 1000 != 0) {
    findings.warn(pair.line,
                  cat("vcores are whole, so ", quote(pair->text), " becomes ", std::to_string(quantity / 1000)));
  }
}

}  // namespace

Amounts read_amounts(std::span<const YamlEntry> pairs, std::vector<std::string>& custom_types, Findings& findings) {
  Amounts amounts;
  for (const YamlEntry& pair : pairs) {
    const std::optional<int64_t> quantity = parse_quantity(pair->text, pair.key == "vcore");
    if (!quantity) {
      findings.error(pair.line, cat(quote(pair.key), " is ", quote(pair->text), "; write a whole number below 2^63, ",
                                    "with k, M, G, T, P, E, Ki to Ei or, for vcore, m"));
      continue;
    }
    warn_of_rounding(pair, *quantity, findings);
    if (pair.key == "memory") {
      amounts["memory"] = *quantity / kMebibyte;
    } else if (pair.key == "vcore") {
      amounts["vcores"] = *quantity / 1000;
    } else if (const std::string_view cause = why_no_custom_type(pair.key, custom_types); !cause.empty()) {
      findings.warn(pair.line, cat("the resource ", quote(pair.key), " is left out: ", cause));
    } else {
      if (std::ranges::count(custom_types, pair.key) == 0) custom_types.push_back(pair.key);
      amounts[pair.key] = std::min(*quantity, kMaxAmount - 1);
    }
  }
  return amounts;
}

bool are_all_zero(std::span<const YamlEntry> pairs) {
  return !pairs.empty() && std::ranges::all_of(pairs, [](const YamlEntry& pair) {
    return parse_quantity(pair->text, pair.key == "vcore") == 0;
  });
}

std::optional<std::string> type_exceeding(const Amounts& amounts, const Amounts& bound) {
  for (const auto& [type, amount] : amounts) {
    if (const auto most = bound.find(type); most != bound.end() && amount > most->second) return type;
  }
  return std::nullopt;
}

}  // namespace bobbin::yunikorn

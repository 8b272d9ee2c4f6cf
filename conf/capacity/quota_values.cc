#include "conf/capacity/quota_values.h"

#include <algorithm>

#include "conf/properties/values.h"
#include "scheduler/model/text.h"

namespace bobbin::conf {

Parsed<Resource> parse_quota_resources(std::string_view text, const ResourceTypes& types) {
  const std::string form = "is not a list of resources; write one such as [memory=10240,vcores=2]";
  text = trim(text);
  if (!text.starts_with('[') || !text.ends_with(']')) return form;
  const std::vector<std::string> items = split_list(text.substr(1, text.size() - 2));
  if (items.empty()) return form;

  Resource limit;
  limit.amounts.fill(kMaxAmount);
  for (const std::string& item : items) {
    const std::vector<std::string_view> sides = split(item, '=');
    if (sides.size() != 2) return form;
    const std::string_view name = trim(sides[0]);
    const std::optional<std::size_t> type = name == "memory" ? kMemory : types.find(name);
    if (!type) {
      return "names " + quote(name).append(", which is no resource; use memory, vcores or one of yarn.resource-types");
    }
    if (limit[*type] != kMaxAmount) return "names " + quote(name).append(" twice");
    const std::string_view amount = trim(sides[1]);
    const std::string_view digits = amount.substr(0, amount.find_first_not_of("0123456789"));
    const std::string_view unit = trim(amount.substr(digits.size()));
    std::optional<int64_t> value = parse_integer(digits);
    if (value && !unit.empty()) value = convert_unit(*value, unit, types.list[*type].unit);
    if (!value || *value >= kMaxAmount) {
      return "has the amount " +
             quote(amount).append("; write a whole number such as 1536, or one with a unit such as 10Gi");
    }
    limit[*type] = *value;
  }
  return limit;
}

bool resembles_quota(std::string_view key) {
  // Every key comes here, and few need to be taken apart.
  const auto same_letter = [](char written, char small) { return (written | 0x20) == small; };
  const bool is_plural = !key.empty() && same_letter(key.back(), 's');
  const std::string_view from_q = key.substr(std::min({key.find('q'), key.find('Q'), key.size()}));
  if (!is_plural && std::ranges::search(from_q, std::string_view("quota"), same_letter).empty()) return false;
  const std::string lower = to_lower(key);
  const std::vector<std::string_view> parts = split(lower, '.');
  return parts.back() == "maximum-resources" || std::ranges::any_of(parts, [](std::string_view part) {
           return (part.starts_with("user") || part.starts_with("group")) &&
                  part.find("quota") != std::string_view::npos;
         });
}

}  // namespace bobbin::conf

#include "rm/sim/cluster/sizes.h"

#include <charconv>

#include "rm/sim/cluster/fault.h"
#include "scheduler/model/text.h"

namespace bobbin::sim {

std::string show_size(int64_t memory_mb, int64_t vcores, const CustomAmounts& custom) {
  std::string text = std::to_string(memory_mb) + "," + std::to_string(vcores);
  for (const auto& [name, amount] : custom) {
    if (amount != 0) text.append(",").append(name).append(":").append(std::to_string(amount));
  }
  return text;
}

std::string show_size(const Resource& size, const ResourceTypes& types) {
  CustomAmounts custom;
  for (std::size_t type = kVcores + 1; type < types.size(); ++type) {
    custom[types.list[type].name] = convert_unit(size[type], types.list[type].unit, "").value_or(kMaxAmount);
  }
  return show_size(size.memory_mb(), size.vcores(), custom);
}

Resource parse_size(std::string_view text, const ResourceTypes& types) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() < 2) throw Fault(quote(text) + " is not MB,VCORES");
  Resource size(parse_number(parts[0]), parse_number(parts[1]));
  for (const std::string_view part : std::span(parts).subspan(2)) {
    const std::vector<std::string_view> pair = split(part, ':');
    const std::optional<std::size_t> type = types.find(pair[0]);
    if (!type || pair.size() != 2) throw Fault(quote(part) + " is not TYPE:AMOUNT of a declared type");
    size[*type] = convert_unit(parse_number(pair[1]), "", types.list[*type].unit).value_or(kMaxAmount);
  }
  return size;
}

int64_t parse_number(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) throw Fault(quote(text) + " is not a whole number");
  return number;
}

}  // namespace bobbin::sim

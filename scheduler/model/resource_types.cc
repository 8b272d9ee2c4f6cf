#include "scheduler/model/resource_types.h"

#include <limits>

namespace bobbin {
namespace {

/// A unit is worth 2^twos × 5^fives.
struct Unit {
  std::string_view suffix;
  int twos;
  int fives;
};

constexpr std::array<Unit, 15> kUnits{{{"p", -12, -12},
                                       {"n", -9, -9},
                                       {"u", -6, -6},
                                       {"m", -3, -3},
                                       {"", 0, 0},
                                       {"k", 3, 3},
                                       {"M", 6, 6},
                                       {"G", 9, 9},
                                       {"T", 12, 12},
                                       {"P", 15, 15},
                                       {"Ki", 10, 0},
                                       {"Mi", 20, 0},
                                       {"Gi", 30, 0},
                                       {"Ti", 40, 0},
                                       {"Pi", 50, 0}}};

}  // namespace

std::optional<std::size_t> ResourceTypes::find(std::string_view name) const {
  const auto found = std::ranges::find(list, name, &ResourceType::name);
  if (found == list.end()) return std::nullopt;
  return found - list.begin();
}

std::string ResourceTypes::describe(const Resource& resource) const {
  std::string text = with_thousands(resource.memory_mb()) + " MB, " + with_thousands(resource.vcores()) +
                     (resource.vcores() == 1 ? " vcore" : " vcores");
  for (std::size_t type = kVcores + 1; type < list.size(); ++type) {
    if (resource[type] != 0) text += ", " + with_thousands(resource[type]) + list[type].unit + " " + list[type].name;
  }
  return text;
}

std::optional<int64_t> convert_unit(int64_t amount, std::string_view from, std::string_view to) {
  const auto* source = std::ranges::find(kUnits, from, &Unit::suffix);
  const auto* target = std::ranges::find(kUnits, to, &Unit::suffix);
  if (source == kUnits.end() || target == kUnits.end()) return std::nullopt;
  __int128 numerator = amount;
  __int128 denominator = 1;
  bool overflow = false;
  for (const auto& [base, power] : {std::pair{2, source->twos - target->twos}, {5, source->fives - target->fives}}) {
    __int128& side = power > 0 ? numerator : denominator;
    for (int step = 0; step < std::abs(power); ++step) overflow |= __builtin_mul_overflow(side, base, &side);
  }
  const __int128 converted = numerator / denominator;
  using Limits = std::numeric_limits<int64_t>;
  if (overflow || converted > Limits::max() || converted < Limits::min()) return std::nullopt;
  return static_cast<int64_t>(converted);
}

std::string with_thousands(int64_t number) {
  std::string text = std::to_string(number);
  const std::size_t first_digit = number < 0 ? 1 : 0;
  for (std::size_t end = text.size(); end > first_digit + 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

}  // namespace bobbin

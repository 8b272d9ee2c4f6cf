#pragma once

#include <functional>
#include <map>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

#include "scheduler/model/problem.h"

namespace bobbin::conf {

struct Property {
  /// As written: not trimmed, and with its `${variables}`.
  std::string value;
  Origin origin;

  bool operator==(const Property&) const = default;
};

/// Hadoop's keys with their values, after layering, in order of key. `Reader` gives the values their types.
class Properties {
 public:
  using Map = std::map<std::string, Property, std::less<>>;
  using Range = std::ranges::subrange<Map::const_iterator>;

  /// Replaces any earlier value.
  void set(std::string_view key, std::string value, Origin origin = {});
  /// And whether it is new, and so empty.
  std::pair<Property&, bool> find_or_add(std::string_view key);
  void erase(std::string_view key);

  const Property* find(std::string_view key) const;
  /// Pairs of key and `Property`.
  const Map& all() const { return map_; }
  Range with_prefix(std::string_view prefix) const;

 private:
  Map map_;
};

}  // namespace bobbin::conf

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/model/resource.h"

namespace bobbin {

struct ResourceType {
  std::string name;
  /// One of Hadoop's unit suffixes ("Mi", "G", …), or empty.
  std::string unit;

  bool operator==(const ResourceType&) const = default;
};

/// What each position of a `Resource` means. Fixed for the life of a server.
struct ResourceTypes {
  std::vector<ResourceType> list{{"memory-mb", "Mi"}, {"vcores", ""}};

  std::size_t size() const { return list.size(); }
  std::optional<std::size_t> find(std::string_view name) const;

  /// For people: "2,048 MB, 2 vcores, 1 gpu". Custom types are left out when zero.
  std::string describe(const Resource& resource) const;

  bool operator==(const ResourceTypes&) const = default;
};

/// `amount` of unit `from` in unit `to`, with the fraction dropped. Empty for an unknown unit or on overflow.
std::optional<int64_t> convert_unit(int64_t amount, std::string_view from, std::string_view to);

/// "20,480".
std::string with_thousands(int64_t number);

}  // namespace bobbin

#pragma once

#include <span>
#include <string_view>

namespace bobbin::webapp {

struct Asset {
  std::string_view name;
  std::string_view text;
};

/// Every file of webapp/page/assets. embed.cmake writes the definition.
std::span<const Asset> assets();

}  // namespace bobbin::webapp

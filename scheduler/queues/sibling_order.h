#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace bobbin::scheduler {

/// The order that a reload leaves a parent's children in, given their paths before it and the paths now listed.
///
/// Hadoop passes them through a Java hash map, and siblings that are level in every other way are then served in that
/// map's order. The result holds every path of either list once.
std::vector<std::string_view> order_after_reload(std::vector<std::string_view> before,
                                                 std::vector<std::string_view> listed);

}  // namespace bobbin::scheduler

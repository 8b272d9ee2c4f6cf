#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scheduler/model/resource_types.h"
#include "scheduler/model/result.h"

namespace bobbin::cli {

inline constexpr std::string_view kNodeGroupSyntax = "COUNT:MB,VCORES[,TYPE:N][@LABEL]";
/// In all groups together.
inline constexpr int64_t kMaxSimulatedNodes = 100'000;

/// Simulated nodes that are all alike, as one `--simulated-nodes` gives them.
struct NodeGroup {
  int64_t count = 0;
  /// Memory and vcores.
  Resource size;
  std::vector<std::pair<std::string, int64_t>> custom_amounts;
  /// Empty for the default partition.
  std::string label;
};

Result<std::vector<NodeGroup>> parse_node_groups(const std::vector<std::string>& texts);

/// With the custom amounts, whose types must be among `types`.
Result<Resource> whole_size(const NodeGroup& group, const ResourceTypes& types);

}  // namespace bobbin::cli

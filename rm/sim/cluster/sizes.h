#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "scheduler/model/resource_types.h"

namespace bobbin::sim {

// Scenarios write a size as MB,VCORES[,TYPE:AMOUNT…], with custom amounts in no unit.

using CustomAmounts = std::map<std::string, int64_t>;

/// Custom types come by name, and only if they are not zero.
std::string show_size(int64_t memory_mb, int64_t vcores, const CustomAmounts& custom);
std::string show_size(const Resource& size, const ResourceTypes& types);

// These throw a `Fault` for other text.
Resource parse_size(std::string_view text, const ResourceTypes& types);
int64_t parse_number(std::string_view text);

}  // namespace bobbin::sim

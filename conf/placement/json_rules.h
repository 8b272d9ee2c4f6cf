#pragma once

#include <string_view>
#include <vector>

#include "scheduler/model/placement_spec.h"
#include "scheduler/model/problem.h"

namespace bobbin::conf {

/// The rules in a JSON document that `key` gives. With `origin.line` 0 the document is the whole of `origin.file`.
std::vector<MappingRule> parse_json_rules(std::string_view json, std::string_view key, const Origin& origin,
                                          Problems& problems);

}  // namespace bobbin::conf

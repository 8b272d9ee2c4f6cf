#pragma once

#include <string_view>

#include "conf/capacity/capacity_values.h"

namespace bobbin::conf {

/// A quota's `maximum-resources`: "[memory=10240,vcores=2]". Types that it leaves out are `kMaxAmount`. Unlike a
/// capacity, nothing in it is ever ignored.
Parsed<Resource> parse_quota_resources(std::string_view text, const ResourceTypes& types);

/// Whether a key under yarn.scheduler.capacity is meant as a quota, however it is misspelt.
bool resembles_quota(std::string_view key);

}  // namespace bobbin::conf

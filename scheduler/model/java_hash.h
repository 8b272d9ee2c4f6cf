#pragma once

#include <cstdint>
#include <string_view>

namespace bobbin {

/// Where a Java hash table of `buckets` (a power of two) keeps a string. A few of Hadoop's decisions follow that order.
uint32_t java_bucket(std::string_view text, uint32_t buckets);

}  // namespace bobbin

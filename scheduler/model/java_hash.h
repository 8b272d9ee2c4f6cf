#pragma once

#include <cstdint>
#include <string>

namespace bobbin {

/// Where a Java hash table of `buckets` (a power of two) keeps a string. A few of Hadoop's decisions follow that order.
uint32_t java_bucket(const std::string& text, uint32_t buckets);

}  // namespace bobbin

#include "scheduler/model/java_hash.h"

#include <boost/locale/encoding_utf.hpp>

namespace bobbin {

uint32_t java_bucket(const std::string& text, uint32_t buckets) {
  uint32_t hash = 0;
  for (const char16_t unit : boost::locale::conv::utf_to_utf<char16_t>(text)) hash = (31 * hash) + unit;
  return (hash ^ (hash >> 16)) & (buckets - 1);
}

}  // namespace bobbin

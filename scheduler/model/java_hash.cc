#include "scheduler/model/java_hash.h"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

namespace bobbin {
namespace {

uint32_t hash_units(const auto& units) {
  uint32_t hash = 0;
  for (const auto unit : units) hash = (31 * hash) + unit;
  return hash;
}

}  // namespace

uint32_t java_bucket(std::string_view text, uint32_t buckets) {
  const bool ascii = std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; });
  const uint32_t hash =
      ascii ? hash_units(text) : hash_units(boost::locale::conv::utf_to_utf<char16_t>(text.begin(), text.end()));
  return (hash ^ (hash >> 16)) & (buckets - 1);
}

}  // namespace bobbin

#include "scheduler/queues/sibling_order.h"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <utility>

namespace bobbin::scheduler {
namespace {

uint32_t java_bucket(const std::string& path, uint32_t buckets) {
  uint32_t hash = 0;
  for (const char16_t unit : boost::locale::conv::utf_to_utf<char16_t>(path)) hash = (31 * hash) + unit;
  return (hash ^ (hash >> 16)) & (buckets - 1);
}

/// By bucket, and within a bucket in the order of insertion.
void sort_as_java_map(std::vector<std::string>& paths) {
  uint32_t buckets = 16;
  while (paths.size() > std::size_t{buckets} / 4 * 3) buckets *= 2;
  std::vector<std::pair<uint32_t, std::string>> entries;
  entries.reserve(paths.size());
  for (std::string& path : paths) {
    const uint32_t bucket = java_bucket(path, buckets);
    entries.emplace_back(bucket, std::move(path));
  }
  std::ranges::stable_sort(entries, {}, [](const auto& entry) { return entry.first; });
  std::ranges::transform(entries, paths.begin(), [](auto& entry) { return std::move(entry.second); });
}

}  // namespace

std::vector<std::string> order_after_reload(std::vector<std::string> before, std::vector<std::string> listed) {
  const boost::unordered_flat_set<std::string> known(before.begin(), before.end());
  sort_as_java_map(listed);
  for (std::string& path : listed) {
    if (!known.contains(path)) before.push_back(std::move(path));
  }
  sort_as_java_map(before);
  return before;
}

}  // namespace bobbin::scheduler

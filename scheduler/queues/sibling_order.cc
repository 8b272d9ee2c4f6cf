#include "scheduler/queues/sibling_order.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <utility>

#include "scheduler/model/java_hash.h"
#include "scheduler/model/names.h"

namespace bobbin::scheduler {
namespace {

/// By bucket, and within a bucket in the order of insertion.
void sort_as_java_map(std::vector<std::string_view>& paths) {
  uint32_t buckets = 16;
  while (paths.size() > std::size_t{buckets} / 4 * 3) buckets *= 2;
  std::vector<std::pair<uint32_t, std::string_view>> entries;
  entries.reserve(paths.size());
  for (const std::string_view path : paths) {
    const uint32_t bucket = java_bucket(path, buckets);
    entries.emplace_back(bucket, path);
  }
  std::ranges::stable_sort(entries, {}, [](const auto& entry) { return entry.first; });
  std::ranges::transform(entries, paths.begin(), [](auto& entry) { return entry.second; });
}

}  // namespace

std::vector<std::string_view> order_after_reload(std::vector<std::string_view> before,
                                                 std::vector<std::string_view> listed) {
  const boost::unordered_flat_set<std::string_view, TextHash> known(before.begin(), before.end());
  sort_as_java_map(listed);
  for (const std::string_view path : listed) {
    if (!known.contains(path)) before.push_back(path);
  }
  sort_as_java_map(before);
  return before;
}

}  // namespace bobbin::scheduler

#include "webapp/format/resources.h"

#include <limits>
#include <ranges>

namespace bobbin::webapp {
namespace {

/// Hadoop's "no limit" is the largest number that there is.
int64_t as_hadoop_amount(int64_t amount) { return amount >= kMaxAmount ? std::numeric_limits<int64_t>::max() : amount; }

}  // namespace

std::size_t ResourceWriter::Hash::operator()(const Resource& resource) const {
  std::size_t hash = 0;
  for (const int64_t amount : resource.amounts) hash = (hash * 1'000'003) + static_cast<std::size_t>(amount);
  return hash;
}

void ResourceWriter::write(std::string_view name, const Resource& resource) {
  out_.repeated_object(name, spelled_[resource], [&] { spell(resource, false); });
}

void ResourceWriter::write_configured(std::string_view name, const Resource& resource) {
  if (!resource.is_zero()) return write(name, resource);
  out_.repeated_object(name, unconfigured_, [&] { spell(resource, true); });
}

void ResourceWriter::write_entries(std::string_view name, const Resource& resource) {
  out_.wrapped_list(name, "entry", std::views::iota(std::size_t{0}, spec_.types.size()), [&](std::size_t type) {
    out_.field("key", spec_.types.list[type].name);
    out_.field("value", resource[type]);
  });
}

void ResourceWriter::spell(const Resource& resource, bool with_bounds) {
  out_.field("memory", resource.memory_mb());
  out_.field("vCores", resource.vcores());
  const auto types = std::views::iota(std::size_t{0}, spec_.types.size());
  out_.wrapped_list("resourceInformations", "resourceInformation", types, [&](std::size_t type) {
    out_.field("maximumAllocation", as_hadoop_amount(with_bounds ? spec_.maximum_allocation[type] : kMaxAmount));
    out_.field("minimumAllocation", with_bounds ? spec_.minimum_allocation[type] : 0);
    out_.field("name", spec_.types.list[type].name);
    out_.field("resourceType", "COUNTABLE");
    out_.field("units", spec_.types.list[type].unit);
    out_.field("value", as_hadoop_amount(resource[type]));
  });
}

}  // namespace bobbin::webapp

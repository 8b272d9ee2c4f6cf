#include "conf/site/resource_spec.h"

#include <algorithm>
#include <cctype>
#include <string>
#include <utility>

#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

constexpr std::string_view kResourceTypesKey = "yarn.resource-types";

std::string type_key(std::string_view type, std::string_view setting) {
  return std::string(kResourceTypesKey).append(".").append(type).append(".").append(setting);
}

bool made_of_alphanumerics(std::string_view text, std::string_view also) {
  return !text.empty() && std::ranges::all_of(text, [also](unsigned char letter) {
    return std::isalnum(letter) != 0 || also.find(static_cast<char>(letter)) != std::string_view::npos;
  });
}

/// "gpu" or "yarn.io/gpu": a word that starts with a letter, after an optional domain name.
bool is_resource_name(std::string_view name) {
  const std::size_t slash = name.find('/');
  const std::string_view word = name.substr(slash + 1);
  if (!made_of_alphanumerics(word, "._-") || std::isalpha(static_cast<unsigned char>(word.front())) == 0) return false;
  return slash == std::string_view::npos ||
         std::ranges::all_of(split(name.substr(0, slash), '.'), [](std::string_view label) {
           return made_of_alphanumerics(label, "-") && label.front() != '-' && label.back() != '-';
         });
}

/// Why `name` cannot be added to `types`, if it cannot.
std::optional<std::string> type_name_fault(const std::string& name, const ResourceTypes& types) {
  if (name == "memory" || name == "memory-mb" || name == "vcores") return " is built in; remove it from the list";
  if (!is_resource_name(name)) return " is no resource name; use letters, digits, '.', '_' and '-', as in yarn.io/gpu";
  if (types.find(name)) return " is listed twice";
  if (types.size() < kMaxResourceTypes) return std::nullopt;
  return " is one too many: Bobbin has room for " + std::to_string(kMaxResourceTypes - 2) + " custom types";
}

ResourceType read_custom_type(Reader& reader, const std::string& name) {
  const std::string units_key = type_key(name, "units");
  ResourceType type{name, reader.trimmed(units_key).value_or("")};
  if (!convert_unit(0, type.unit, type.unit)) {
    reader.reject(units_key, "one of the units p, n, u, m, k, M, G, T, P, Ki, Mi, Gi, Ti and Pi");
    type.unit.clear();
  } else if (!type.unit.empty() && (name == "yarn.io/gpu" || name == "yarn.io/fpga")) {
    reader.error(units_key, name + " counts whole devices; remove its unit");
  }
  const std::string kind_key = type_key(name, "type");
  if (reader.trimmed(kind_key).value_or("COUNTABLE") != "COUNTABLE")
    reader.reject(kind_key, "COUNTABLE, the only type");
  const std::string tags_key = type_key(name, "tags");
  if (std::ranges::count(reader.list(tags_key).value_or(std::vector<std::string>()), "system:csi-volume") > 0) {
    reader.error(tags_key, "Bobbin does not support CSI volumes; remove this resource type");
  }
  return type;
}

/// For memory and vcores, a bound among the resource types wins over the scheduler's older key, unless it is -1.
/// `bound` is "minimum" or "maximum".
std::string bound_key(Reader& reader, const ResourceTypes& types, std::size_t type, const std::string& bound) {
  std::string key = type_key(types.list[type].name, bound + "-allocation");
  if (type > kVcores) return key;
  std::string older_key = "yarn.scheduler." + bound + (type == kMemory ? "-allocation-mb" : "-allocation-vcores");
  if (reader.int64(key).value_or(-1) == -1) return older_key;
  reader.mark_read(older_key);
  return key;
}

void read_bound(Reader& reader, const ResourceTypes& types, const std::string& bound, Resource& amounts) {
  for (std::size_t type = 0; type < types.size(); ++type) {
    const std::string key = bound_key(reader, types, type, bound);
    const std::optional<int64_t> amount =
        type > kVcores ? reader.int64(key, 0) : std::optional<int64_t>(reader.int32(key, 1));
    amounts[type] = std::min(amount.value_or(amounts[type]), kMaxAmount);
  }
}

}  // namespace

ResourceSpec read_resource_spec(Reader& reader) {
  ResourceSpec spec;
  for (const std::string& name : reader.list(kResourceTypesKey).value_or(std::vector<std::string>())) {
    if (const std::optional<std::string> fault = type_name_fault(name, spec.types)) {
      reader.error(kResourceTypesKey, quote(name) + *fault);
      continue;
    }
    spec.maximum_allocation[spec.types.size()] = kMaxAmount;
    spec.types.list.push_back(read_custom_type(reader, name));
  }
  read_bound(reader, spec.types, "minimum", spec.minimum_allocation);
  return with_maximum_allocation(std::move(spec), reader);
}

ResourceSpec with_maximum_allocation(ResourceSpec spec, Reader& reader) {
  read_bound(reader, spec.types, "maximum", spec.maximum_allocation);
  for (std::size_t type = 0; type < spec.types.size(); ++type) {
    if (spec.minimum_allocation[type] <= spec.maximum_allocation[type]) continue;
    const std::string maximum_key = bound_key(reader, spec.types, type, "maximum");
    reader.error(reader.has(maximum_key) ? maximum_key : bound_key(reader, spec.types, type, "minimum"),
                 "the minimum allocation, " + std::to_string(spec.minimum_allocation[type]) +
                     ", is above the maximum, " + std::to_string(spec.maximum_allocation[type]));
  }
  return spec;
}

}  // namespace bobbin::conf

#include "rm/sim/scenario/json.h"

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <cmath>
#include <initializer_list>

#include "rm/sim/cluster/fault.h"
#include "rm/sim/cluster/sizes.h"
#include "rm/sim/scenario/report_lines.h"
#include "scheduler/model/text.h"

namespace bobbin::sim {
namespace {

namespace json = boost::json;

json::value parse_json(std::string_view text) {
  boost::system::error_code error;
  json::value value = json::parse(text, error, {}, {.max_depth = 256});
  if (error) throw Fault(quote(text) + " is not JSON: " + error.message());
  return value;
}

/// What a JSON pointer names, or an empty object.
const json::value& part_at(const json::value& value, std::string_view pointer) {
  static const json::value kNothing = json::object();
  boost::system::error_code error;
  const json::value* found = value.find_pointer(pointer, error);
  return found != nullptr ? *found : kNothing;
}

std::span<const json::value> items_at(const json::value& value, std::string_view pointer) {
  const json::array* items = part_at(value, pointer).if_array();
  if (items == nullptr) return {};
  return {items->data(), items->size()};
}

/// Empty for an object or an array.
std::string plain_text(const json::value& value) {
  if (value.is_string()) return std::string(value.get_string());
  return value.is_structured() ? "" : json::serialize(value);
}

// Masking

/// Clocks, versions, prose, hash order and the server's own load.
bool varies(std::string_view key) {
  const std::string lower = to_lower(key);
  for (const char* ending : {"time", "timestamp", "seconds", "version", "builton", "secondsmap", "eventqueuesize"}) {
    if (lower.ends_with(ending)) return !key.ends_with("Lifetime");
  }
  for (const char* whole : {"startedon", "lasthealthupdate", "clusterid", "message", "health", "trackingurl",
                            "rmstatestorename", "hazookeeperconnectionstate", "rmschedulerbusypercent",
                            "containerassignedpersecond", "configuredcapacityvector"}) {
    if (lower == whole) return true;
  }
  return lower.starts_with("diagnostics");
}

std::string type_name(const json::value& value) {
  if (value.is_number()) return "<number>";
  return value.is_bool() ? "<boolean>" : "<" + std::string(json::to_string(value.kind())) + ">";
}

std::string sort_key(const json::value& item) {
  if (!item.is_structured()) return plain_text(item);
  std::vector<std::string> parts;
  for (const char* pointer : {"/queuePath", "/id", "/containerId", "/username", "/partitionName", "/accessType",
                              "/name", "/resourceName", "/state", "/type", "/key"}) {
    parts.push_back(plain_text(part_at(item, pointer)));
  }
  return "[" + join(parts, ", ") + "]";
}

void mask(json::value& value) {
  if (json::object* fields = value.if_object()) {
    for (json::key_value_pair& field : *fields) {
      if (varies(field.key())) field.value() = type_name(field.value());
      mask(field.value());
    }
  } else if (json::array* items = value.if_array()) {
    for (json::value& item : *items) mask(item);
    std::stable_sort(items->begin(), items->end(), [](const json::value& left, const json::value& right) {
      return sort_key(left) < sort_key(right);
    });
  }
}

// Comparing

bool nearly_equal(const json::value& expected, const json::value& actual) {
  if (!expected.is_double() || !actual.is_number()) return expected == actual;
  const double wanted = expected.get_double();
  return std::abs(wanted - actual.to_number<double>()) <= 1e-4 * std::max(1.0, std::abs(wanted));
}

/// The path from here to the first shortfall, and what it is. `actual` is null for a missing field.
std::optional<std::string> shortfall(const json::value& expected, const json::value* actual) {
  constexpr std::size_t kShown = 200;
  const auto mismatch = [&](const std::string& got) {
    return ": expected " + json::serialize(expected).substr(0, kShown) + ", got " + got.substr(0, kShown);
  };
  if (actual == nullptr) return mismatch("nothing");
  if (expected.is_object() && actual->is_object()) {
    for (const json::key_value_pair& field : expected.get_object()) {
      const auto found = shortfall(field.value(), actual->get_object().if_contains(field.key()));
      if (found) return std::string(".").append(field.key()).append(*found);
    }
    return std::nullopt;
  }
  if (expected.is_array() && actual->is_array() && expected.get_array().size() == actual->get_array().size()) {
    for (std::size_t index = 0; index < expected.get_array().size(); ++index) {
      const auto found = shortfall(expected.get_array()[index], &actual->get_array()[index]);
      if (found) return std::string("[").append(std::to_string(index)).append("]").append(*found);
    }
    return std::nullopt;
  }
  if (nearly_equal(expected, *actual)) return std::nullopt;
  return mismatch(json::serialize(*actual));
}

// The queue table

std::string size_cell(const json::value& size) {
  const auto amount = [](const json::value& value) { return value.is_number() ? value.to_number<int64_t>() : 0; };
  CustomAmounts custom;
  for (const json::value& type : items_at(size, "/resourceInformations/resourceInformation")) {
    custom[plain_text(part_at(type, "/name"))] = amount(part_at(type, "/value"));
  }
  custom.erase("memory-mb");
  custom.erase("vcores");
  return show_size(amount(part_at(size, "/memory")), amount(part_at(size, "/vCores")), custom);
}

std::string user_cell(const json::value& user) {
  return plain_text(part_at(user, "/username")) + " used=" + size_cell(part_at(user, "/resourcesUsed")) +
         " limit=" + size_cell(part_at(user, "/userResourceLimit"));
}

std::string acl_cell(const json::value& acl) {
  return plain_text(part_at(acl, "/accessType")) + " " + json::serialize(part_at(acl, "/accessControlList"));
}

std::string list_cell(std::span<const json::value> items, std::string (*item_cell)(const json::value&)) {
  std::vector<std::string> cells(items.size());
  std::transform(items.begin(), items.end(), cells.begin(), item_cell);
  return "[" + join(cells, "; ") + "]";
}

std::string cell(std::string_view field, const json::value& value) {
  if (field == "users") return list_cell(items_at(value, "/user"), user_cell);
  if (field == "queueAcls") return list_cell(items_at(value, "/queueAcl"), acl_cell);
  if (value.is_object() && value.get_object().contains("vCores")) return size_cell(value);
  if (value.is_double()) return two_decimals(value.get_double());
  return value.is_structured() ? json::serialize(value) : plain_text(value);
}

void add_queue_lines(const json::value& parent, std::string_view partition, const std::vector<std::string>& fields,
                     Lines& lines) {
  for (const json::value& queue : items_at(parent, "/queues/queue")) {
    // A field of a later source hides that of an earlier one.
    std::vector<const json::object*> sources{&queue.as_object()};
    for (const char* table : {"/capacities/queueCapacitiesByPartition", "/resources/resourceUsagesByPartition"}) {
      for (const json::value& row : items_at(queue, table)) {
        if (plain_text(part_at(row, "/partitionName")) == partition) sources.push_back(&row.as_object());
      }
    }
    std::string line = plain_text(part_at(queue, "/queuePath"));
    for (const std::string& field : fields) {
      const auto source =
          std::find_if(sources.rbegin(), sources.rend(), [&](const auto* object) { return object->contains(field); });
      if (source != sources.rend())
        line.append(" ").append(field).append("=").append(cell(field, (*source)->at(field)));
    }
    if (sources.size() > 1) lines.push_back(std::move(line));
    add_queue_lines(queue, partition, fields, lines);
  }
}

}  // namespace

std::string mask_json(std::string_view json) {
  json::value value = parse_json(json);
  mask(value);
  return json::serialize(value);
}

std::optional<std::string> json_difference(std::string_view expected, std::string_view actual) {
  const json::value reply = parse_json(actual);
  return shortfall(parse_json(expected), &reply);
}

Lines queue_table(std::string_view scheduler_view, std::string_view partition, const std::vector<std::string>& fields) {
  json::value view = parse_json(scheduler_view);
  mask(view);
  Lines lines;
  add_queue_lines(part_at(view, "/scheduler/schedulerInfo"), partition, fields, lines);
  return lines;
}

}  // namespace bobbin::sim

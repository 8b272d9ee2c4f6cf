#include "conf/properties/layers.h"

#include <string_view>
#include <utility>

#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

constexpr std::pair<std::string_view, std::string_view> kSuccessors[] = {
    {"fs.default.name", "fs.defaultFS"},
    {"hadoop.configured.node.mapping", "net.topology.configured.node.mapping"},
    {"topology.node.switch.mapping.impl", "net.topology.node.switch.mapping.impl"},
    {"topology.script.file.name", "net.topology.script.file.name"},
    {"topology.script.number.args", "net.topology.script.number.args"},
    {"yarn.resourcemanager.display.per-user-apps", "yarn.webapp.filter-entity-list-by-user"},
    {"yarn.resourcemanager.system-metrics-publisher.enabled", "yarn.system-metrics-publisher.enabled"},
};

std::string_view current_key(std::string_view key) {
  for (const auto& [deprecated, successor] : kSuccessors) {
    if (key == deprecated) return successor;
  }
  return key;
}

std::string place_of(const Origin& origin) {
  return origin.line == 0 ? origin.file.text() : origin.file.text() + ":" + std::to_string(origin.line);
}

Problem losing_setting(const Setting& setting, const std::string& reason, const Origin& winner) {
  return {Problem::Severity::kWarning, setting.origin, setting.key, reason + place_of(winner) + " stays in force"};
}

/// Overriding another file's value is what layers are for, but within one file it is mostly an oversight. Only the
/// scheduler's values are shown, because others may be secrets.
void warn_if_set_twice(const Setting& setting, const Property& earlier, Problems& problems) {
  if (setting.origin.line == 0 || earlier.origin.file != setting.origin.file) return;
  const bool of_scheduler = setting.key.starts_with("yarn.scheduler.");
  const bool same = earlier.value == *setting.value;
  if (same && (!of_scheduler || earlier.origin == setting.origin)) return;
  const std::string line = "line " + std::to_string(earlier.origin.line);
  std::string effect = "this value replaces the one on " + line;
  if (of_scheduler) effect = quote(*setting.value) + " replaces " + quote(earlier.value) + " from " + line;
  problems.push_back({Problem::Severity::kWarning, setting.origin, setting.key,
                      "duplicate key: " + (same ? line + " has the same value" : effect) + "; remove one"});
}

}  // namespace

void Layers::override_with(std::string_view key, const std::string& value, const Origin& origin) {
  properties_.set(current_key(key), value, origin);
  finals_.insert_or_assign(std::string(current_key(key)), Origin());
}

void Layers::add(std::span<const Setting> settings, Problems& problems) {
  for (const Setting& setting : settings) {
    const std::string_view key = current_key(setting.key);
    const auto fixed = finals_.find(key);
    if (fixed == finals_.end() && setting.value) {
      const auto [property, is_new] = properties_.find_or_add(key);
      if (!is_new) warn_if_set_twice(setting, property, problems);
      property = {*setting.value, setting.origin};
    } else if (fixed != finals_.end() && fixed->second == Origin()) {
      continue;  // Overridden on purpose.
    } else if (const Property* earlier = properties_.find(key); !setting.value && earlier != nullptr) {
      problems.push_back(losing_setting(setting, "an empty value sets nothing, so the one from ", earlier->origin));
    } else if (setting.value && (earlier == nullptr || earlier->value != *setting.value)) {
      problems.push_back(losing_setting(setting, "this has no effect: the final value from ", fixed->second));
    }
    if (setting.is_final) finals_.try_emplace(std::string(key), setting.origin);
  }
}

bool Layers::has_say_in(std::string_view key) const {
  key = current_key(key);
  return finals_.contains(key) || properties_.find(key) != nullptr;
}

Properties Layers::under(Properties alone, std::span<const Setting> contested, Problems& problems) && {
  add(contested, problems);
  for (const Setting& setting : contested) alone.erase(current_key(setting.key));
  for (const auto& [key, property] : properties_.all()) alone.set(key, property.value, property.origin);
  return alone;
}

}  // namespace bobbin::conf

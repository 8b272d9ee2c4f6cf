#include "conf/placement/placement_reader.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "conf/placement/json_rules.h"
#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

constexpr std::string_view kRuleFormatKey = "yarn.scheduler.capacity.mapping-rule-format";
constexpr std::string_view kUserMappingsKey = "yarn.scheduler.capacity.queue-mappings";
constexpr std::string_view kNameMappingsKey = "yarn.scheduler.queue-placement-rules.app-name";
constexpr std::string_view kInlineRulesKey = "yarn.scheduler.capacity.mapping-rule-json";
constexpr std::string_view kRulesFileKey = "yarn.scheduler.capacity.mapping-rule-json-file";

/// Either of Hadoop's two names switches on all the mappings. Any other name is a Java class.
void check_rule_engines(Reader& reader) {
  constexpr std::string_view kKey = "yarn.scheduler.queue-placement-rules";
  std::set<std::string> seen;
  for (const std::string& name : reader.list(kKey).value_or(std::vector<std::string>())) {
    if (!seen.insert(name).second) {
      reader.error(kKey, quote(name) + " is listed twice");
    } else if (name != "user-group" && name != "app-name" && !name.ends_with(".placement.CSMappingPlacementRule")) {
      reader.error(kKey, "Bobbin cannot load the placement rule " + quote(name) +
                             "; list user-group or app-name, and express the rule as a mapping");
    }
  }
}

/// From "u:USER:QUEUE" or "g:GROUP:QUEUE".
std::optional<MappingRule> user_mapping(const std::vector<std::string>& parts) {
  if (parts.size() != 3 || (parts[0] != "u" && parts[0] != "g")) return std::nullopt;
  MappingRule rule{.subject = MappingRule::Subject::kGroup, .pattern = parts[1], .target = parts[2]};
  if (parts[0] == "u") rule.subject = parts[1] == "%user" ? MappingRule::Subject::kAnyone : MappingRule::Subject::kUser;
  return rule;
}

/// From "NAME:QUEUE".
std::optional<MappingRule> name_mapping(const std::vector<std::string>& parts) {
  if (parts.size() != 2) return std::nullopt;
  return MappingRule{.subject = MappingRule::Subject::kApplicationName, .pattern = parts[0], .target = parts[1]};
}

void read_mappings(Reader& reader, std::string_view key, decltype(user_mapping) parse, std::string_view form,
                   std::vector<MappingRule>& rules) {
  for (const std::string& entry : reader.list(key).value_or(std::vector<std::string>())) {
    std::optional<MappingRule> rule = parse(split_list(entry, ":"));
    if (!rule) {
      reader.error(key, quote(entry).append(" is no mapping; write ").append(form).append(", with commas between"));
      continue;
    }
    rule->fallback = MappingRule::Fallback::kPlaceDefault;
    rule->text = std::string("the mapping ").append(quote(entry));
    rule->key = key;
    rule->origin = reader.origin(key);
    rules.push_back(std::move(*rule));
  }
}

void warn_if_passed_over(Reader& reader, std::string_view key, const std::string& reason) {
  if (!reader.trimmed(key).value_or("").empty()) reader.warn(key, "this has no effect " + reason);
}

std::vector<MappingRule> read_json_format(Reader& reader, const Files& files) {
  if (const std::string json = reader.text(kInlineRulesKey).value_or(""); !json.empty()) {
    warn_if_passed_over(reader, kRulesFileKey, "while mapping-rule-json is set");
    return parse_json_rules(json, kInlineRulesKey, reader.origin(kInlineRulesKey), reader.problems());
  }
  const std::string name = reader.trimmed(kRulesFileKey).value_or("");
  if (name.empty()) {
    reader.warn(kRuleFormatKey, "there are no rules; give them in mapping-rule-json or mapping-rule-json-file");
    return {};
  }
  const std::string path = files.locate(name);
  const Result<std::string, FileError> json = files.read_text(path);
  if (json) return parse_json_rules(*json, kRulesFileKey, {path}, reader.problems());
  reader.error(kRulesFileKey, json.error().message);
  return {};
}

}  // namespace

PlacementSpec read_placement_spec(Reader& reader, const Files& files) {
  check_rule_engines(reader);
  PlacementSpec spec;
  spec.overrides_requested_queue =
      reader.boolean("yarn.scheduler.capacity.queue-mappings-override.enable").value_or(false);

  const std::string format = reader.trimmed(kRuleFormatKey).value_or("legacy");
  if (format == "legacy") {
    read_mappings(reader, kUserMappingsKey, user_mapping, "u:USER:QUEUE or g:GROUP:QUEUE", spec.rules);
    read_mappings(reader, kNameMappingsKey, name_mapping, "NAME:QUEUE", spec.rules);
    for (const auto key : {kInlineRulesKey, kRulesFileKey}) {
      warn_if_passed_over(reader, key, "unless mapping-rule-format is json");
    }
  } else if (format == "json") {
    spec.rules = read_json_format(reader, files);
    for (const auto key : {kUserMappingsKey, kNameMappingsKey}) {
      warn_if_passed_over(reader, key, "while mapping-rule-format is json");
    }
  } else {
    reader.reject(kRuleFormatKey, "legacy or json");
    for (const auto key : {kUserMappingsKey, kNameMappingsKey, kInlineRulesKey, kRulesFileKey}) reader.mark_read(key);
  }
  return spec;
}

}  // namespace bobbin::conf

#include "conf/yunikorn/rule_reader.h"

#include "conf/yunikorn/fields.h"
#include "scheduler/model/text.h"

namespace bobbin::yunikorn {
namespace {

/// A list of one is a regular expression if it is not a name.
bool is_expression(const std::vector<std::string>& names, bool (*is_name)(std::string_view)) {
  return names.size() == 1 && !is_name(names[0]);
}

/// Narrows the rule to those whom the filter allows. Returns whether anyone is left.
bool apply_filter(const YamlEntry& entry, Rule& rule, Findings& findings) {
  const Fields fields(entry, {"type", "users", "groups"}, findings);
  const std::string type = to_lower(fields.text("type"));
  std::vector<std::string> users = fields.texts("users");
  std::vector<std::string> groups = fields.texts("groups");
  if (!type.empty() && type != "allow" && type != "deny") {
    findings.error(fields.line("type"), cat("the filter's type is ", quote(type), "; write allow or deny"));
  }
  if (users.empty() && groups.empty()) return type != "deny";
  if (type == "deny") {
    findings.warn(entry.line, "a filter that denies has no equivalent, so the rule applies to those it names too");
    return true;
  }
  if (is_expression(users, is_user_name) || is_expression(groups, is_group_name)) {
    findings.warn(entry.line, "a regular expression in a filter has no equivalent; list the names");
  }
  keep_names(users, is_user_name, fields.line("users"), findings);
  keep_names(groups, is_group_name, fields.line("groups"), findings);
  if (!rule.users.empty() || !rule.groups.empty()) {
    findings.warn(entry.line, "a rule has one filter, so this one replaces that of its parent rule");
  }
  rule.users = std::move(users);
  rule.groups = std::move(groups);
  return !rule.users.empty() || !rule.groups.empty();
}

void add_fixed_path(const Fields& fields, bool create, Rule& rule, Findings& findings) {
  const std::string value = to_lower(fields.text("value"));
  std::vector<std::string_view> names = split(value, '.');
  if (names.front() == "root") {
    names.erase(names.begin());
    if (fields.find("parent") != nullptr) {
      findings.error(fields.line("parent"), cat(quote(value), " is a full path, so the rule cannot have a parent"));
    }
  }
  for (const std::string_view name : names) {
    if (!is_queue_name(name)) {
      return findings.error(fields.line("value"), cat("the rule's 'value' is ", quote(value), "; name a queue"));
    }
    rule.path.push_back({std::string(name), create});
  }
}

/// Adds the steps of the rule's parents, and then its own. Returns whether it applies to anyone.
bool add_rule(const YamlEntry& entry, Rule& rule, Findings& findings) {
  const Fields fields(entry, {"name", "create", "value", "parent", "filter"}, findings);
  bool applies = true;
  if (const YamlEntry* parent = fields.find("parent")) {
    // YuniKorn's manual also writes a parent as a list of one.
    const bool listed = (*parent)->kind == YamlValue::Kind::kList && (*parent)->entries.size() == 1;
    applies = add_rule(listed ? (*parent)->entries[0] : *parent, rule, findings);
  }
  if (const YamlEntry* filter = fields.find("filter")) applies &= apply_filter(*filter, rule, findings);

  const std::string name = to_lower(fields.text("name"));
  const bool create = fields.flag("create").value_or(false);
  if (name == "fixed") {
    add_fixed_path(fields, create, rule, findings);
  } else if (name == "user" || name == "provided" || name == "tag") {
    rule.path.push_back({name == "user" ? "%user" : "%specified", create});
  } else {
    findings.error(fields.line("name"), cat("the rule's name is ", quote(name), "; use provided, user, fixed or tag"));
  }
  if (name == "tag") {
    findings.warn(entry.line, cat("placing by the tag ", quote(fields.text("value")), " has no equivalent; the queue ",
                                  "that a submission asks for stands in for the tag"));
  }
  return applies;
}

}  // namespace

std::vector<Rule> read_rules(std::span<const YamlEntry> entries, Findings& findings) {
  std::vector<Rule> rules;
  if (entries.empty()) rules.emplace_back().path.push_back({"%specified"});
  for (const YamlEntry& entry : entries) {
    Rule rule{.line = entry.line};
    if (add_rule(entry, rule, findings)) {
      rules.push_back(std::move(rule));
    } else {
      findings.warn(entry.line, "the rule is left out, as its filter lets nobody through");
    }
  }
  return rules;
}

}  // namespace bobbin::yunikorn

#include "conf/placement/json_rules.h"

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/json/stream_parser.hpp>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "conf/files/encoding.h"
#include "conf/properties/values.h"
#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

template <typename Meaning>
struct JsonWord {
  std::string_view word;
  Meaning meaning;
};

struct RulePolicy {
  MappingRule::Action action = MappingRule::Action::kPlace;
  std::string_view target;
  /// Whether "parentQueue" goes before the target.
  bool under_parent = false;
  /// The field that gives the target, if it is not fixed.
  std::string_view target_field;
};

constexpr JsonWord<MappingRule::Subject> kRuleTypes[] = {{"user", MappingRule::Subject::kUser},
                                                         {"group", MappingRule::Subject::kGroup},
                                                         {"application", MappingRule::Subject::kApplicationName}};

constexpr JsonWord<MappingRule::Fallback> kRuleFallbacks[] = {{"skip", MappingRule::Fallback::kSkip},
                                                              {"placeDefault", MappingRule::Fallback::kPlaceDefault},
                                                              {"reject", MappingRule::Fallback::kReject}};

constexpr JsonWord<RulePolicy> kRulePolicies[] = {
    {"specified", {.target = "%specified"}},
    {"defaultQueue", {.target = "%default"}},
    {"user", {.target = "%user", .under_parent = true}},
    {"primaryGroup", {.target = "%primary_group", .under_parent = true}},
    {"secondaryGroup", {.target = "%secondary_group", .under_parent = true}},
    {"primaryGroupUser", {.target = "%primary_group.%user", .under_parent = true}},
    {"secondaryGroupUser", {.target = "%secondary_group.%user", .under_parent = true}},
    {"applicationName", {.target = "%application", .under_parent = true}},
    {"custom", {.target_field = "customPlacement"}},
    {"setDefaultQueue", {.action = MappingRule::Action::kSetDefault, .target_field = "value"}},
    {"reject", {.action = MappingRule::Action::kReject}},
};

constexpr std::string_view kRuleFields[] = {"type",           "matches", "policy", "parentQueue",
                                            "fallbackResult", "create",  "value",  "customPlacement"};

class JsonRuleReader {
 public:
  /// `rule` comes with its text, key and origin.
  JsonRuleReader(const boost::json::object& fields, MappingRule rule, Problems& problems)
      : fields_(fields), rule_(std::move(rule)), problems_(problems) {}

  std::optional<MappingRule> read() {
    for (const auto& field : fields_) {
      if (std::ranges::find(kRuleFields, std::string_view(field.key())) != std::end(kRuleFields)) continue;
      report(Problem::Severity::kWarning, "the field " + quote(field.key()) + " is unknown, and has no effect");
    }
    read_subject();
    read_creation();
    read_action();
    if (text("fallbackResult")) rule_.fallback = word("fallbackResult", kRuleFallbacks).value_or(rule_.fallback);
    if (failed_) return std::nullopt;
    return std::move(rule_);
  }

 private:
  void report(Problem::Severity severity, const std::string& message) {
    problems_.push_back({severity, rule_.origin, rule_.key, rule_.text + ": " + message});
  }
  void fail(const std::string& message) {
    failed_ = true;
    report(Problem::Severity::kError, message);
  }

  /// Numbers and truth values count as their text, as they do for Hadoop.
  std::optional<std::string> text(std::string_view field) {
    const boost::json::value* value = fields_.if_contains(field);
    if (value == nullptr || value->is_null()) return std::nullopt;
    if (value->is_string()) return std::string(value->get_string());
    if (value->is_structured()) fail(quote(field) + " takes one string; write a rule for each value");
    return boost::json::serialize(*value);
  }

  template <typename Meaning, std::size_t kCount>
  std::optional<Meaning> word(std::string_view field, const JsonWord<Meaning> (&words)[kCount]) {
    const std::optional<std::string> given = text(field);
    std::vector<std::string> choices;
    for (const JsonWord<Meaning>& each : words) {
      if (given == each.word) return each.meaning;
      choices.emplace_back(each.word);
    }
    fail(quote(field) + " is " + (given ? quote(*given) : "missing") + "; use one of " + join(choices, ", "));
    return std::nullopt;
  }

  void read_subject() {
    rule_.subject = word("type", kRuleTypes).value_or(rule_.subject);
    rule_.pattern = text("matches").value_or("");
    if (rule_.pattern.empty()) fail("'matches' is missing or empty; give a name, or '*' for every user");
    if (rule_.pattern != "*") return;
    if (rule_.subject == MappingRule::Subject::kGroup) {
      fail("'*' cannot match groups; use the type 'user' to match everyone");
    } else if (rule_.subject == MappingRule::Subject::kApplicationName) {
      report(Problem::Severity::kWarning, "'*' matches only the name '*'; use '%application' to match every name");
    } else {
      rule_.subject = MappingRule::Subject::kAnyone;
    }
  }

  void read_creation() {
    const std::string given = text("create").value_or("");
    if (given.empty()) return;
    const std::optional<int64_t> number = fields_.at("create").is_number() ? parse_integer(given) : std::nullopt;
    const std::optional<bool> create = number ? *number != 0 : parse_boolean(given);
    if (!create) fail("'create' is " + quote(given) + "; use true or false");
    rule_.may_create = create.value_or(true);
  }

  void read_action() {
    const std::optional<RulePolicy> policy = word("policy", kRulePolicies);
    if (!policy) return;
    rule_.action = policy->action;
    rule_.target = policy->target;
    if (policy->target == "%default") rule_.may_create = false;
    if (!policy->target_field.empty()) {
      const std::optional<std::string> target = text(policy->target_field);
      if (!target) fail("this policy needs the queue in " + quote(policy->target_field));
      rule_.target = target.value_or("");
    }
    const std::optional<std::string> parent = text("parentQueue");
    if (parent && policy->under_parent) {
      rule_.target.insert(0, *parent + ".");
    } else if (parent) {
      report(Problem::Severity::kWarning, "'parentQueue' has no effect with this policy");
    }
  }

  const boost::json::object& fields_;
  MappingRule rule_;
  Problems& problems_;
  bool failed_ = false;
};

/// Hadoop reads the first value and does not look at what follows it.
std::optional<boost::json::value> first_json_value(std::string_view json, Problem where, Problems& problems) {
  boost::json::stream_parser parser;
  boost::json::error_code fault;
  const std::size_t end = parser.write_some(json, fault);
  if (!fault && !parser.done()) parser.finish(fault);
  if (fault || end < json.size()) {
    const std::string place = end < json.size() ? "at " + quote(json.substr(end, 40)) : "at its end";
    if (where.origin.line == 0) where.origin.line = line_at(json, end);
    if (!fault) where.severity = Problem::Severity::kWarning;
    where.message = fault ? "the JSON is malformed " + place + ": " + fault.message()
                          : "the text after the JSON, " + place + ", has no effect";
    problems.push_back(std::move(where));
  }
  if (fault) return std::nullopt;
  return parser.release();
}

}  // namespace

std::vector<MappingRule> parse_json_rules(std::string_view json, std::string_view key, const Origin& origin,
                                          Problems& problems) {
  const auto report = [&](Problem::Severity severity, std::string message) {
    problems.push_back({severity, origin, std::string(key), std::move(message)});
    return std::vector<MappingRule>();
  };
  const auto document = first_json_value(json, {.origin = origin, .key = std::string(key)}, problems);
  if (!document) return {};
  const boost::json::value* list = document->is_object() ? document->get_object().if_contains("rules") : nullptr;
  if (document->is_object() && list == nullptr) {
    return report(Problem::Severity::kWarning, "the JSON has no field 'rules', so there are no rules");
  }
  if (list == nullptr || !list->is_array()) {
    return report(Problem::Severity::kError, R"(the JSON must have the form {"rules": [...]})");
  }

  std::vector<MappingRule> rules;
  int number = 0;
  for (const boost::json::value& item : list->get_array()) {
    MappingRule blank{.text = "JSON rule " + std::to_string(++number), .key = std::string(key), .origin = origin};
    if (!item.is_object()) {
      report(Problem::Severity::kError, blank.text + " is not an object");
    } else if (std::optional<MappingRule> rule = JsonRuleReader(item.get_object(), std::move(blank), problems).read()) {
      rules.push_back(std::move(*rule));
    }
  }
  return rules;
}

}  // namespace bobbin::conf

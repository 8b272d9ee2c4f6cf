#include "scheduler/placement/placement.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "scheduler/model/text.h"
#include "scheduler/placement/targets.h"
#include "scheduler/queues/queue_tree.h"

namespace bobbin::scheduler {
namespace {

/// A name of a user or a group as one part of a path.
std::string without_dots(std::string_view name) {
  std::string part;
  for (const char letter : name) part += letter == '.' ? std::string_view("_dot_") : std::string_view(&letter, 1);
  return part;
}

/// Hadoop ignores blanks at both ends of a path and around its last dot.
std::string without_stray_blanks(const std::string& path) {
  const std::size_t dot = path.rfind('.');
  if (dot == std::string::npos) return path;
  const std::string_view view = path;
  return std::string(trim(view.substr(0, dot))).append(".").append(trim(view.substr(dot + 1)));
}

bool names_a_queue(const PlacementRequest& request) { return !request.queue.empty() && request.queue != "default"; }

/// What the variables stand for while the rules are tried on one submission.
class RuleScope {
 public:
  RuleScope(const QueueTree& tree, const PlacementRequest& request)
      : tree_(tree), request_(request), user_(without_dots(request.user)) {
    if (!request.groups.empty()) primary_group_ = without_dots(request.groups.front());
  }

  bool matches(const MappingRule& rule) const {
    if (rule.subject == MappingRule::Subject::kAnyone) return true;
    const std::string wanted = fill_text(rule.pattern);
    if (rule.subject == MappingRule::Subject::kUser) return wanted == request_.user;
    if (rule.subject == MappingRule::Subject::kApplicationName) return wanted == request_.application_name;
    return std::ranges::find(request_.groups, wanted) != request_.groups.end();
  }

  /// Variables count only as whole parts of a target.
  Result<std::string> leaf_for(std::string_view target, bool may_create) const {
    std::string path;
    for (const std::string_view part : target_parts(target)) {
      const bool chooses_group = part == "%secondary_group" && request_.groups.size() > 1;
      path += chooses_group ? secondary_group_under(path) : std::string(value_of(part).value_or(part));
      path += '.';
    }
    path.pop_back();
    return resolve_leaf(tree_, without_stray_blanks(path), may_create);
  }

  void set_default(std::string_view target) { default_queue_ = fill_text(target).substr(0, kLongestFill); }

 private:
  /// Longer than any name. Without a bound, each rule could multiply the default queue's length.
  static constexpr std::size_t kLongestFill = 1 << 16;

  /// Nothing for other text, and for a group variable without one plain value; those stay as they are written.
  std::optional<std::string_view> value_of(std::string_view name) const {
    if (name == "%user") return user_;
    if (name == "%application") return request_.application_name;
    if (name == "%specified") return names_a_queue(request_) ? request_.queue : "";
    if (name == "%default") return default_queue_;
    if (name == "%primary_group" && !request_.groups.empty()) return primary_group_;
    if (name == "%secondary_group" && request_.groups.size() == 1) return "";
    return std::nullopt;
  }

  /// The first group after the primary one that has a queue there; empty if none has.
  std::string secondary_group_under(const std::string& prefix) const {
    for (const std::string& group : request_.groups.subspan(1)) {
      std::string name = without_dots(group);
      if (tree_.find(std::string(prefix).append(name)).key) return name;
    }
    return {};
  }

  /// Replaces variables wherever they stand. What they stand for is never searched for more.
  std::string fill_text(std::string_view text) const {
    std::string filled;
    for (std::size_t sign = text.find('%'); sign != text.npos && filled.size() < kLongestFill; sign = text.find('%')) {
      filled += text.substr(0, sign);
      text.remove_prefix(sign);
      const auto* known = std::ranges::find_if(kRuleVariables, [text](auto name) { return text.starts_with(name); });
      const std::string_view word = known == std::end(kRuleVariables) ? "%" : *known;
      filled += value_of(word).value_or(word);
      text.remove_prefix(word.size());
    }
    return filled.append(text);
  }

  const QueueTree& tree_;
  const PlacementRequest& request_;
  std::string user_;
  std::string primary_group_;
  std::string default_queue_ = "root.default";
};

Error rejection_by(const MappingRule& rule, const std::string& reason) {
  return {.message = "The application is rejected by " + rule.text + " of " + rule.key + reason};
}

/// The answer of a rule that matches and has a target; nothing if it passes to the next rule.
std::optional<Result<Placement>> place_by(const MappingRule& rule, const RuleScope& scope) {
  Result<std::string> leaf = scope.leaf_for(rule.target, rule.may_create);
  if (leaf) return Placement{std::move(*leaf), &rule};
  if (rule.fallback == MappingRule::Fallback::kSkip) return std::nullopt;
  if (rule.fallback == MappingRule::Fallback::kReject) return rejection_by(rule, ": " + leaf.error().message);
  Result<std::string> default_leaf = scope.leaf_for("%default", false);
  if (default_leaf) return Placement{std::move(*default_leaf), &rule, true};
  return rejection_by(rule, ": " + leaf.error().message +
                                "; nor can it fall back to the default queue: " + default_leaf.error().message);
}

}  // namespace

Result<Placement> place(const PlacementSpec& spec, const QueueTree& tree, const PlacementRequest& request) {
  if (spec.rules.empty() || (names_a_queue(request) && !spec.overrides_requested_queue)) {
    return Placement{std::string(request.queue)};
  }
  RuleScope scope(tree, request);
  for (const MappingRule& rule : spec.rules) {
    if (!scope.matches(rule)) continue;
    if (rule.action == MappingRule::Action::kReject) return rejection_by(rule, "");
    if (rule.action == MappingRule::Action::kSetDefault) {
      scope.set_default(rule.target);
    } else if (std::optional<Result<Placement>> answer = place_by(rule, scope)) {
      return std::move(*answer);
    }
  }
  return Placement{std::string(request.queue)};
}

}  // namespace bobbin::scheduler

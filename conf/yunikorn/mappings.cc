#include "conf/yunikorn/mappings.h"

#include <algorithm>
#include <span>

#include "conf/files/files.h"
#include "scheduler/model/text.h"

namespace bobbin::yunikorn {
namespace {

/// A mapping can create a leaf and the leaf's parent.
constexpr std::size_t kMaxCreatedLevels = 2;

using Steps = std::span<const Rule::Step>;

bool takes_requested_queue(const Rule& rule) { return !rule.path.empty() && rule.path.back().name == "%specified"; }
bool creates(const Rule& rule) { return !rule.path.empty() && rule.path.back().create; }

class RuleTranslator {
 public:
  RuleTranslator(const Partition& partition, Findings& findings)
      : partition_(partition), findings_(findings), any_rule_creates_(std::ranges::any_of(partition.rules, creates)) {
    index(partition.root);
  }

  Mappings run() {
    open_childless_parents(partition_.root);
    for (const Rule& rule : partition_.rules) {
      if (json_.size() <= conf::kMaxFileBytes) translate(rule);
    }
    if (needs_no_rules()) return std::move(mappings_);
    if (partition_.rules.size() > 1 && partition_.root.submit_acl != "*") {
      findings_.warn(
          partition_.rules.front().line,
          "a submission that the chosen queue's ACL turns down is refused; it does not go on to the next rule");
    }
    mappings_.json =
        cat("{\"rules\": [\n", json_, R"(      {"type": "user", "matches": "*", "policy": "defaultQueue", )",
            R"("fallbackResult": "reject"})", "\n    ]}");
    return std::move(mappings_);
  }

 private:
  void index(const Queue& queue) {
    if (queue.parent) parents_.push_back(&queue);
    for (const Queue& child : queue.children) {
      children_[{&queue, child.name}] = &child;
      index(child);
    }
  }

  const Queue* child_of(const Queue& parent, std::string_view name) const {
    const auto found = children_.find({&parent, name});
    return found == children_.end() ? nullptr : found->second;
  }

  /// Hadoop's own way is to take the requested queue, and refuse what names none.
  bool needs_no_rules() const {
    if (partition_.rules.size() != 1 || any_rule_creates_ || child_of(partition_.root, "default") != nullptr)
      return false;
    const Rule& rule = partition_.rules.front();
    return rule.path.size() == 1 && takes_requested_queue(rule) && rule.users.empty() && rule.groups.empty();
  }

  void open(const Queue& parent, std::size_t levels) {
    std::size_t& known = mappings_.creators[&parent];
    known = std::max(known, levels);
  }

  void open_childless_parents(const Queue& queue) {
    for (const Queue& child : queue.children) open_childless_parents(child);
    if (!queue.parent || !queue.children.empty()) return;
    open(queue, kMaxCreatedLevels);
    if (any_rule_creates_) return;
    findings_.warn(queue.line, cat("no rule creates queues below the empty parent ", quote(queue.name),
                                   "; here a submission to a full path below it does"));
  }

  /// Opens the parents in which the path may need a queue made. Returns whether it can lead to a leaf at all.
  bool follow(const Queue& queue, Steps path) {
    if (path.empty() || !queue.parent) return path.empty() && !queue.parent;
    const bool variable = path[0].name.starts_with('%');
    if (const Queue* child = child_of(queue, path[0].name)) return follow(*child, path.subspan(1));
    const bool made = path.size() <= kMaxCreatedLevels && std::ranges::all_of(path, &Rule::Step::create);
    if (made) open(queue, path.size());
    if (!variable) return made;
    for (const Queue& child : queue.children) {
      if (child.parent && path.size() > 1) follow(child, path.subspan(1));
    }
    if (path.size() > kMaxCreatedLevels && path[0].create) too_deep_ = true;
    return true;
  }

  void translate(const Rule& rule) {
    if (takes_requested_queue(rule)) {
      // A full path is taken as it is, whatever the parent rules say.
      add(rule, "%specified", creates(rule) || !any_rule_creates_);
      if (creates(rule) && !std::exchange(all_open_, true)) {
        for (const Queue* parent : parents_) open(*parent, kMaxCreatedLevels);
      }
      if (rule.path.size() > 1) {
        findings_.warn(rule.line,
                       "a submission that asks for an existing leaf by its short name goes there, and not "
                       "below the parent rule's queue");
      }
    }
    std::string target = "root";
    for (const Rule::Step& step : rule.path) target.append(".").append(step.name);
    if (follow(partition_.root, rule.path)) {
      add(rule, target, creates(rule));
    } else {
      findings_.warn(rule.line,
                     cat("the rule is left out: ", quote(target), " is no leaf, and the rule cannot create it"));
    }
    if (std::exchange(too_deep_, false))
      findings_.warn(rule.line, "a rule can create only a leaf and the leaf's parent");
  }

  void add(const Rule& rule, std::string_view target, bool create) {
    const auto add_for = [&](std::string_view type, std::string_view name) {
      if (json_.size() > conf::kMaxFileBytes) return;
      json_ += cat(R"(      {"type": ")", type, R"(", "matches": ")", name, R"(", "policy": "custom", )",
                   R"("customPlacement": ")", target, R"(", "create": )", create ? "true" : "false",
                   R"(, "fallbackResult": "skip"},)", "\n");
    };
    if (rule.users.empty() && rule.groups.empty()) add_for("user", "*");
    for (const std::string& user : rule.users) add_for("user", user);
    for (const std::string& group : rule.groups) add_for("group", group);
  }

  const Partition& partition_;
  Findings& findings_;
  bool any_rule_creates_;
  bool all_open_ = false;
  bool too_deep_ = false;
  std::vector<const Queue*> parents_;
  std::map<std::pair<const Queue*, std::string_view>, const Queue*> children_;
  std::string json_;
  Mappings mappings_;
};

}  // namespace

Mappings translate_rules(const Partition& partition, Findings& findings) {
  return RuleTranslator(partition, findings).run();
}

}  // namespace bobbin::yunikorn

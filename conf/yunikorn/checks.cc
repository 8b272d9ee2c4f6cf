#include "conf/yunikorn/checks.h"

#include <algorithm>

#include "conf/yunikorn/fields.h"
#include "conf/yunikorn/quantities.h"
#include "scheduler/model/text.h"

namespace bobbin::yunikorn {
namespace {

/// Checks the limits on users, or those on groups.
class LimitCheck {
 public:
  LimitCheck(bool of_groups, Findings& findings) : of_groups_(of_groups), findings_(findings) {}

  void check(const Queue& queue) {
    Entries entries;
    std::vector<std::string> named;
    for (const Limit& limit : queue.limits) {
      for (const std::string& name : of_groups_ ? limit.groups : limit.users) {
        check_name(name, limit, entries);
        check_against_ancestors(name, limit);
        entries.emplace(name, &limit);
        if (name != "*") named.push_back(name);
      }
    }
    if (of_groups_ && named.empty() && !entries.empty()) {
      findings_.error(entries.at("*")->line,
                      "'*' is the queue's only group; name one before it, or use the queue's max");
    }
    if (const auto late = std::ranges::is_sorted_until(named); of_groups_ && late != named.end()) {
      findings_.warn(entries.at(*late)->line,
                     cat("groups are tried in alphabetical order, not the file's, so a user in both ",
                         quote(*(late - 1)), " and ", quote(*late), " is charged to the second"));
    }
    above_.push_back(std::move(entries));
    for (const Queue& child : queue.children) check(child);
    above_.pop_back();
  }

 private:
  using Entries = std::map<std::string, const Limit*>;

  void refuse(const std::string& name, const Limit& limit, std::string_view cause) {
    findings_.error(limit.line, cat(of_groups_ ? "the group " : "the user ", quote(name), " ", cause));
  }

  void check_name(const std::string& name, const Limit& limit, const Entries& earlier) {
    if (name != "*" && !(of_groups_ ? is_group_name(name) : is_user_name(name))) {
      refuse(name, limit, "is not a valid name");
    } else if (earlier.contains(name)) {
      refuse(name, limit, "has two limits in this queue; keep one");
    } else if (earlier.contains("*")) {
      refuse(name, limit, "comes after '*'; put '*' last");
    }
  }

  /// The entries for the name above this queue or, if there are none, those for "*".
  void check_against_ancestors(const std::string& name, const Limit& limit) {
    const bool named = std::ranges::any_of(above_, [&](const Entries& entries) { return entries.contains(name); });
    for (const Entries& entries : above_) {
      const auto found = entries.find(named ? name : "*");
      if (found == entries.end()) continue;
      const Limit& bound = *found->second;
      const std::string where = cat(" than the limit on line ", std::to_string(bound.line), " allows; lower it");
      if (const auto type = type_exceeding(limit.resources, bound.resources)) {
        return refuse(name, limit, cat("gets more ", *type, where));
      }
      if (bound.applications != 0 && (limit.applications == 0 || limit.applications > bound.applications)) {
        return refuse(name, limit, cat("gets more applications", where, " with 'maxapplications'"));
      }
    }
  }

  bool of_groups_;
  Findings& findings_;
  std::vector<Entries> above_;
};

void check_own_limits(const Queue& queue, Findings& findings) {
  for (const Limit& limit : queue.limits) {
    if (limit.users.empty() && limit.groups.empty()) {
      findings.error(limit.line, "the limit names nobody; give it 'users' or 'groups'");
    }
    if (const auto type = type_exceeding(limit.resources, queue.terms.maximum)) {
      findings.error(limit.line, cat("the limit has more ", *type, " than its queue's max; lower it"));
    }
    if (queue.terms.applications != 0 && limit.applications > queue.terms.applications) {
      findings.error(limit.line, "the limit has more applications than its queue's 'maxapplications'; lower it");
    }
  }
}

/// `ceiling` is the least of the ancestors' maximums.
void check_resources(const Queue& queue, const Amounts& ceiling, Findings& findings) {
  check_own_limits(queue, findings);
  if (const auto type = type_exceeding(queue.terms.maximum, ceiling)) {
    findings.error(queue.line, cat(quote(queue.name), " has a higher max of ", *type, " than a queue above it"));
  }
  Amounts own_ceiling = queue.terms.maximum;
  own_ceiling.insert(ceiling.begin(), ceiling.end());
  if (const auto type = type_exceeding(queue.terms.guaranteed, own_ceiling)) {
    findings.error(queue.line, cat(quote(queue.name), " is guaranteed more ", *type, " than its max"));
  }
  Amounts left = queue.terms.guaranteed;
  for (const Queue& child : queue.children) {
    check_resources(child, own_ceiling, findings);
    if (const auto type = type_exceeding(child.terms.guaranteed, left)) {
      findings.error(child.line,
                     cat("the children of ", quote(queue.name), " are guaranteed more ", *type, " than it is"));
    }
    for (auto& [type, amount] : left) {
      if (const auto taken = child.terms.guaranteed.find(type); taken != child.terms.guaranteed.end()) {
        amount -= std::min(amount, taken->second);
      }
    }
  }
}

}  // namespace

void check_queues(const Queue& root, Findings& findings) {
  check_resources(root, {}, findings);
  for (const bool of_groups : {false, true}) LimitCheck(of_groups, findings).check(root);
}

}  // namespace bobbin::yunikorn

#include "scheduler/model/acl.h"

#include <algorithm>
#include <set>

#include "scheduler/model/text.h"

namespace bobbin {
namespace {

std::vector<std::string> distinct_acl_names(std::string_view list) {
  std::vector<std::string> names = split_list(list);
  std::set<std::string> seen;
  std::erase_if(names, [&seen](const std::string& name) { return !seen.insert(name).second; });
  return names;
}

bool acl_lists(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

Acl Acl::parse(std::string_view text) {
  const std::size_t space = text.find(' ');
  return of(text.substr(0, space), space == std::string_view::npos ? "" : text.substr(space + 1));
}

Acl Acl::of(std::string_view users, std::string_view groups) {
  Acl acl;
  acl.everyone_ = trim(users) == "*" || trim(groups) == "*";
  if (!acl.everyone_) {
    acl.users_ = distinct_acl_names(users);
    acl.groups_ = distinct_acl_names(groups);
  }
  return acl;
}

bool Acl::allows(std::string_view user, std::span<const std::string> groups, std::string_view real_user) const {
  if (everyone_ || acl_lists(users_, user)) return true;
  if (!real_user.empty() && acl_lists(users_, std::string("~").append(real_user))) return true;
  return std::ranges::any_of(groups, [&](const std::string& group) { return acl_lists(groups_, group); });
}

void Acl::add_user(std::string_view user) {
  if (!everyone_ && !acl_lists(users_, user)) users_.emplace_back(user);
}

std::string Acl::text() const { return everyone_ ? "*" : join(users_, ",") + " " + join(groups_, ","); }

}  // namespace bobbin

#include "scheduler/model/acl.h"

#include <algorithm>

#include "scheduler/model/text.h"

namespace bobbin {
namespace {

std::vector<std::string> sorted_acl_names(std::string_view list) {
  std::vector<std::string> names = split_list(list);
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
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
    acl.users_ = sorted_acl_names(users);
    acl.groups_ = sorted_acl_names(groups);
  }
  return acl;
}

bool Acl::allows(std::string_view user, std::span<const std::string> groups, std::string_view real_user) const {
  if (everyone_ || std::ranges::binary_search(users_, user)) return true;
  if (!real_user.empty() && std::ranges::binary_search(users_, std::string("~").append(real_user))) return true;
  return std::ranges::any_of(groups,
                             [&](const std::string& group) { return std::ranges::binary_search(groups_, group); });
}

void Acl::add_user(std::string_view user) {
  const auto place = std::ranges::lower_bound(users_, user);
  if (!everyone_ && (place == users_.end() || *place != user)) users_.emplace(place, user);
}

std::string Acl::text() const { return everyone_ ? "*" : join(users_, ",") + " " + join(groups_, ","); }

}  // namespace bobbin

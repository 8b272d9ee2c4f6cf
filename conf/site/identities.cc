#include "conf/site/identities.h"

#include <algorithm>
#include <set>

#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

/// From "alice=staff,ops;bob=;".
ByName<std::vector<std::string>> parse_static_groups(Reader& reader, std::string_view key, std::string_view text) {
  ByName<std::vector<std::string>> mapping;
  for (const std::string& entry : split_list(text, ";")) {
    const std::vector<std::string> sides = split_list(entry, "=");
    if (sides.empty() || sides.size() > 2) {
      reader.error(key, quote(entry).append(" is not USER=GROUP,GROUP; put a ';' between users"));
      continue;
    }
    std::vector<std::string> groups = split_list(sides.size() == 2 ? sides[1] : "");
    std::set<std::string> seen;
    std::erase_if(groups, [&seen](const std::string& group) { return !seen.insert(group).second; });
    mapping[sides[0]] = std::move(groups);
  }
  return mapping;
}

bool read_system_groups_choice(Reader& reader) {
  static constexpr std::string_view kSystemMappings[] = {
      "org.apache.hadoop.security.JniBasedUnixGroupsMapping",
      "org.apache.hadoop.security.JniBasedUnixGroupsMappingWithFallback",
      "org.apache.hadoop.security.ShellBasedUnixGroupsMapping",
  };
  constexpr std::string_view kKey = "hadoop.security.group.mapping";
  const std::optional<std::string> mapping = reader.trimmed(kKey);
  if (mapping == "org.apache.hadoop.security.NullGroupsMapping") return false;
  if (mapping && std::ranges::find(kSystemMappings, *mapping) == std::end(kSystemMappings)) {
    reader.error(kKey, "Bobbin cannot load the class " + quote(*mapping) +
                           "; remove the key to use the system's groups, or list them in "
                           "hadoop.user.group.static.mapping.overrides");
  }
  return true;
}

/// A key of the ResourceManager's own wins over the common one for the same user and list.
ByName<ProxyUser> read_proxy_users(Reader& reader) {
  ByName<ByName<std::vector<std::string>>> lists_by_user;
  for (const std::string_view prefix : {"hadoop.proxyuser.", "yarn.resourcemanager.proxyuser."}) {
    for (const auto& [key, property] : reader.properties().with_prefix(prefix)) {
      const std::size_t dot = key.rfind('.');
      const std::string list = key.substr(dot + 1);
      if (dot <= prefix.size() || (list != "users" && list != "groups" && list != "hosts")) continue;
      lists_by_user[key.substr(prefix.size(), dot - prefix.size())][list] =
          reader.list(key).value_or(std::vector<std::string>());
    }
  }
  ByName<ProxyUser> proxies;
  for (auto& [user, lists] : lists_by_user) {
    proxies[user] = {Acl::of(join(lists["users"], ","), join(lists["groups"], ",")), std::move(lists["hosts"])};
  }
  return proxies;
}

}  // namespace

GroupsSpec read_groups(Reader& reader) {
  constexpr std::string_view kStaticKey = "hadoop.user.group.static.mapping.overrides";
  constexpr Duration kSecond = std::chrono::seconds(1);
  GroupsSpec spec;
  if (const auto text = reader.text(kStaticKey)) spec.static_mapping = parse_static_groups(reader, kStaticKey, *text);
  spec.from_system = read_system_groups_choice(reader);
  spec.cache_time = reader.count_of("hadoop.security.groups.cache.secs", kSecond, 0).value_or(spec.cache_time);
  spec.negative_cache_time = std::max(
      reader.count_of("hadoop.security.groups.negative-cache.secs", kSecond).value_or(spec.negative_cache_time),
      Duration::zero());
  return spec;
}

AccessSpec read_access(Reader& reader) {
  return {.acls_enabled = reader.boolean("yarn.acl.enable").value_or(false),
          .admins = Acl::parse(reader.text("yarn.admin.acl").value_or("*")),
          .proxy_users = read_proxy_users(reader),
          .filter_applications_by_user = reader.boolean("yarn.webapp.filter-entity-list-by-user").value_or(false)};
}

}  // namespace bobbin::conf

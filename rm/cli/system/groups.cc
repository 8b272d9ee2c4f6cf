#include "rm/cli/system/groups.h"

#include <grp.h>
#include <pwd.h>

#include <algorithm>
#include <cerrno>

namespace bobbin::cli {
namespace {

/// Calls one of the C library's `get…_r` functions, with as much room as the entry needs.
template <typename Key, typename Entry>
bool look_up(int (*function)(Key, Entry*, char*, std::size_t, Entry**), Key key, Entry& entry, std::string& room) {
  constexpr std::size_t kMaxEntryBytes = 64 << 20;
  Entry* found = nullptr;
  while (function(key, &entry, room.data(), room.size(), &found) == ERANGE && room.size() < kMaxEntryBytes) {
    room.resize(2 * room.size());
  }
  return found != nullptr;
}

}  // namespace

std::vector<std::string> system_groups(const std::string& user) {
  std::string room(4096, '\0');
  passwd account{};
  if (user.find('\0') != std::string::npos || !look_up(getpwnam_r, user.c_str(), account, room)) return {};

  int count = 64;
  std::vector<gid_t> ids;
  do {
    ids.resize(count);
  } while (getgrouplist(user.c_str(), account.pw_gid, ids.data(), &count) < 0 && std::ssize(ids) < count);
  ids.resize(count);

  std::vector<std::string> names;
  for (const gid_t id : ids) {
    group entry{};
    if (look_up(getgrgid_r, id, entry, room) && std::ranges::count(names, entry.gr_name) == 0) {
      names.emplace_back(entry.gr_name);
    }
  }
  return names;
}

}  // namespace bobbin::cli

#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bobbin {

/// Who may do something. A default one allows nobody.
class Acl {
 public:
  /// Reads "user1,user2 group1,group2". The first space divides the two lists, so a leading space means "no users".
  /// Either list may be "*", for everyone. Any text is valid.
  static Acl parse(std::string_view text);
  /// The same, from the two lists.
  static Acl of(std::string_view users, std::string_view groups);
  static Acl everyone() { return parse("*"); }

  /// `real_user` is whoever acts on behalf of `user`, if anyone does; an entry "~name" allows all that they act for.
  bool allows(std::string_view user, std::span<const std::string> groups, std::string_view real_user = {}) const;
  bool allows_everyone() const { return everyone_; }
  /// In the order written, without repeats. Both are empty if everyone is allowed.
  const std::vector<std::string>& users() const { return users_; }
  const std::vector<std::string>& groups() const { return groups_; }

  void add_user(std::string_view user);

  /// What `parse` reads and REST shows: "*", or the two lists with a space between them.
  std::string text() const;

  bool operator==(const Acl&) const = default;

 private:
  bool everyone_ = false;
  std::vector<std::string> users_;
  std::vector<std::string> groups_;
};

}  // namespace bobbin

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bobbin::webapp {

/// A pattern for the names of JMX beans: "DOMAIN:KEY=VALUE,…". The domain and the values may hold `*` and `?`, the
/// order of the keys does not matter, and a bare `*` among them allows further keys.
class NamePattern {
 public:
  static std::optional<NamePattern> parse(std::string_view text);

  bool matches(std::string_view name) const;
  /// Whether a name that starts with this domain and these keys can match, whatever keys follow.
  bool may_match(std::string_view start) const { return compare(start, true); }

 private:
  bool compare(std::string_view name, bool more_keys_follow) const;

  std::string domain_;
  std::vector<std::pair<std::string, std::string>> keys_;
  bool open_ended_ = false;
};

}  // namespace bobbin::webapp

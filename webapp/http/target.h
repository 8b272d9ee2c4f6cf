#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "webapp/http/failure.h"

namespace bobbin::webapp {

/// A request's path and query, decoded.
class Target {
 public:
  static OrFailure<Target> parse(std::string_view target);

  /// The parts of the path, without empty ones.
  const std::vector<std::string>& segments() const { return segments_; }

  /// The first value of a query parameter. An empty value counts as none.
  std::optional<std::string_view> value(std::string_view name) const;
  /// The items of a parameter that may be repeated, or hold a list with commas.
  std::vector<std::string> list(std::string_view name) const;

 private:
  std::vector<std::string> segments_;
  std::vector<std::pair<std::string, std::string>> query_;
};

/// Leaves only letters, digits and "-._~".
std::string percent_encode(std::string_view text);
/// Nothing if an escape is malformed.
std::optional<std::string> percent_decode(std::string_view text, bool plus_is_space = false);

}  // namespace bobbin::webapp

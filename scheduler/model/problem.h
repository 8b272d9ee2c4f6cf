#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bobbin {

/// Where a setting was made. `file` is empty for a default, and `line` is 0 where there is none.
struct Origin {
  std::string file;
  int line = 0;

  bool operator==(const Origin&) const = default;
};

/// One finding about a configuration.
struct Problem {
  enum class Severity : uint8_t { kWarning, kError };

  Severity severity = Severity::kError;
  Origin origin;
  /// The full Hadoop key, if one is to blame.
  std::string key;
  /// The cause, with the offending value and a remedy.
  std::string message;

  bool operator==(const Problem&) const = default;
};

using Problems = std::vector<Problem>;

bool has_errors(const Problems& problems);
/// "FILE:LINE: error: KEY: MESSAGE", as compilers write it.
std::string to_string(const Problem& problem);

}  // namespace bobbin

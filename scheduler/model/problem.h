#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace bobbin {

/// A file's path. Copies share the text, which every setting in the file carries.
class FileName {
 public:
  FileName() = default;
  FileName(std::string path) : path_(std::make_shared<const std::string>(std::move(path))) {}
  FileName(const char* path) : FileName(std::string(path)) {}

  const std::string& text() const;
  bool empty() const { return text().empty(); }
  bool operator==(const FileName& other) const { return path_ == other.path_ || text() == other.text(); }

 private:
  std::shared_ptr<const std::string> path_;
};

/// Where a setting was made. `file` is empty for a default, and `line` is 0 where there is none.
struct Origin {
  Origin() = default;
  Origin(FileName in_file, int at_line = 0) : file(std::move(in_file)), line(at_line) {}

  FileName file;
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

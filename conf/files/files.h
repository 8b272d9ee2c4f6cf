#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "scheduler/model/result.h"

namespace bobbin::conf {

/// The largest file that a configuration may consist of or refer to.
inline constexpr std::size_t kMaxFileBytes = std::size_t{64} << 20;

struct FileError {
  bool missing = false;
  /// "cannot read PATH: CAUSE".
  std::string message;
};

/// Where a configuration's files come from.
struct Files {
  /// Relative paths start here. If it is empty, they are only found among `texts`.
  std::string folder;
  /// Contents by path, which stand in for files on disk.
  std::map<std::string, std::string, std::less<>> texts;

  /// The path to read and to show for a name in the folder, an absolute path or a file: URL.
  std::string locate(std::string_view name) const;
  /// The bytes of a file that `referrer` names: one in the folder, or else one beside `referrer`. Sets `path` to it.
  Result<std::string, FileError> read_referenced(std::string_view name, const std::string& referrer,
                                                 std::string& path) const;
  /// The bytes at a path that `locate` gave.
  Result<std::string, FileError> read(const std::string& path) const;
  /// The same for a plain text file: in UTF-8, whichever byte order mark and line ends it was saved with.
  Result<std::string, FileError> read_text(const std::string& path) const;
};

}  // namespace bobbin::conf

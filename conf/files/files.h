#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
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
  /// The bytes at a path that `locate` gave.
  Result<std::string, FileError> read(const std::string& path) const;
};

}  // namespace bobbin::conf

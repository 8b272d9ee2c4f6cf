#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "rm/cli/server.h"

namespace bobbin::cli {

/// Where a server on free ports tells others how to reach it. Its two files exist only while that server is ready.
class EphemeralFolder {
 public:
  explicit EphemeralFolder(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Asks for free ports on loopback, over the files but not over `-D`.
  static void prepare(conf::Source& source);
  /// Whether a server has published its addresses in `folder`.
  static bool is_published(const std::filesystem::path& folder);

  /// Makes the folder, locks it for as long as the process lives, and clears what an earlier server left. Refuses a
  /// folder with a yarn-site.xml that no server wrote.
  Result<void> claim();
  /// Writes yarn-site.xml and then cluster.json, each of which appears whole.
  Result<void> publish(Server& server) const;
  /// Only after `claim` has succeeded.
  void withdraw() const;

 private:
  Result<void> write(const char* name, std::string_view text) const;
  Error refusal(const std::string& cause) const;

  std::filesystem::path folder_;
};

}  // namespace bobbin::cli

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "conf/yunikorn/findings.h"

namespace bobbin::yunikorn {

/// As much as a ConfigMap holds.
inline constexpr std::size_t kMaxYamlBytes = std::size_t{1} << 20;
inline constexpr std::size_t kMaxYamlDepth = 128;
/// With every alias written out, counting 16 bytes for each value besides its text.
inline constexpr std::size_t kMaxExpandedBytes = std::size_t{8} << 20;

struct YamlValue;

/// A value in its place: under a key, or with none in a list or as a document. Aliases share their value.
struct YamlEntry {
  std::string key;
  int line = 0;
  std::shared_ptr<const YamlValue> value;

  const YamlValue* operator->() const { return value.get(); }
};

struct YamlValue {
  enum class Kind : uint8_t { kNull, kText, kList, kMap };

  Kind kind = Kind::kNull;
  std::string text;
  /// Whether the text is a `|` block, whose lines are lines of the file.
  bool literal = false;
  /// Of a list or a map. Merge keys (`<<`) are resolved.
  std::vector<YamlEntry> entries;
  std::size_t expanded_bytes = 0;
  std::size_t height = 0;

  const YamlEntry* find(std::string_view key) const;
};

/// The documents in `text`; none after an error.
std::vector<YamlEntry> parse_yaml(const std::string& text, Findings& findings);
/// The same for YAML that is the text of another document's value, with the lines of the outer file.
std::vector<YamlEntry> parse_embedded_yaml(const YamlEntry& holder, Findings& findings);

}  // namespace bobbin::yunikorn

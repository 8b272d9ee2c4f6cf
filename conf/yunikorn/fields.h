#pragma once

#include <initializer_list>
#include <optional>
#include <span>

#include "conf/yunikorn/yaml.h"

namespace bobbin::yunikorn {

/// Reads the fields of one map. A field that is absent or null has its type's empty value, as has one of the wrong
/// shape, which is an error.
class Fields {
 public:
  /// Warns of each field that is not `known`.
  Fields(const YamlEntry& map, std::initializer_list<std::string_view> known, Findings& findings);

  /// Null if it is absent or null.
  const YamlEntry* find(std::string_view key) const;
  /// Of the field, or else of the map.
  int line(std::string_view key) const;

  std::string text(std::string_view key) const;
  std::optional<bool> flag(std::string_view key) const;
  /// Not negative, and cut to what Hadoop can count.
  int32_t count(std::string_view key) const;
  std::span<const YamlEntry> list(std::string_view key) const;
  std::vector<std::string> texts(std::string_view key) const;
  /// A map of free keys to texts.
  std::span<const YamlEntry> pairs(std::string_view key) const;

 private:
  const YamlEntry* shaped(const YamlEntry* entry, YamlValue::Kind kind) const;

  const YamlEntry& map_;
  Findings& findings_;
};

// The names that YuniKorn accepts.
bool is_queue_name(std::string_view name);
bool is_user_name(std::string_view name);
bool is_group_name(std::string_view name);
/// Removes the others, with a warning.
void keep_names(std::vector<std::string>& names, bool (*is_name)(std::string_view), int line, Findings& findings);

/// Whether the text has only letters, digits and `punctuation`, and at least one of them.
bool is_made_of(std::string_view text, std::string_view punctuation);

}  // namespace bobbin::yunikorn

#include "conf/yunikorn/fields.h"

#include <algorithm>
#include <cctype>
#include <limits>

#include "conf/properties/values.h"
#include "scheduler/model/text.h"

namespace bobbin::yunikorn {
namespace {

bool is_account_name(std::string_view name, std::string_view punctuation) {
  return is_made_of(name, punctuation) && (name[0] == '_' || std::isalpha(static_cast<unsigned char>(name[0])) != 0);
}

}  // namespace

Fields::Fields(const YamlEntry& map, std::initializer_list<std::string_view> known, Findings& findings)
    : map_(map), findings_(findings) {
  if (shaped(&map, YamlValue::Kind::kMap) == nullptr) return;
  for (const YamlEntry& entry : map->entries) {
    if (std::ranges::find(known, entry.key) != known.end()) continue;
    const std::vector<std::string> names(known.begin(), known.end());
    findings.warn(entry.line,
                  cat("the field ", quote(entry.key), " is left out; those read here are ", join(names, ", ")));
  }
}

const YamlEntry* Fields::find(std::string_view key) const {
  const YamlEntry* entry = map_->find(key);
  return entry != nullptr && (*entry)->kind != YamlValue::Kind::kNull ? entry : nullptr;
}

int Fields::line(std::string_view key) const {
  const YamlEntry* entry = map_->find(key);
  return entry != nullptr ? entry->line : map_.line;
}

const YamlEntry* Fields::shaped(const YamlEntry* entry, YamlValue::Kind kind) const {
  constexpr std::string_view kShapes[] = {"empty", "one value", "a list", "a map of keys and values"};
  if (entry == nullptr || (*entry)->kind == kind) return entry;
  findings_.error(entry->line,
                  cat(entry->key.empty() ? "this entry" : quote(entry->key), " must be ",
                      kShapes[static_cast<int>(kind)], ", but is ", kShapes[static_cast<int>((*entry)->kind)]));
  return nullptr;
}

std::string Fields::text(std::string_view key) const {
  const YamlEntry* entry = shaped(find(key), YamlValue::Kind::kText);
  return entry != nullptr ? entry->value->text : "";
}

std::optional<bool> Fields::flag(std::string_view key) const {
  const std::string word = to_lower(text(key));
  if (word == "true" || word == "yes" || word == "on" || word == "y") return true;
  if (word == "false" || word == "no" || word == "off" || word == "n") return false;
  if (!word.empty()) findings_.error(line(key), cat(quote(key), " is ", quote(word), "; write true or false"));
  return std::nullopt;
}

int32_t Fields::count(std::string_view key) const {
  const std::string written = text(key);
  const int64_t number = written.empty() ? 0 : conf::parse_integer(written).value_or(-1);
  if (number < 0) findings_.error(line(key), cat(quote(key), " is ", quote(written), "; write a count, such as 10"));
  return static_cast<int32_t>(std::clamp<int64_t>(number, 0, std::numeric_limits<int32_t>::max()));
}

std::span<const YamlEntry> Fields::list(std::string_view key) const {
  const YamlEntry* entry = shaped(find(key), YamlValue::Kind::kList);
  if (entry == nullptr) return {};
  return entry->value->entries;
}

std::vector<std::string> Fields::texts(std::string_view key) const {
  std::vector<std::string> found;
  for (const YamlEntry& item : list(key)) {
    if (shaped(&item, YamlValue::Kind::kText) != nullptr) found.push_back(item->text);
  }
  return found;
}

std::span<const YamlEntry> Fields::pairs(std::string_view key) const {
  const YamlEntry* entry = shaped(find(key), YamlValue::Kind::kMap);
  if (entry == nullptr) return {};
  for (const YamlEntry& pair : entry->value->entries) {
    if (shaped(&pair, YamlValue::Kind::kText) == nullptr) return {};
  }
  return entry->value->entries;
}

bool is_made_of(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::ranges::all_of(text, [&](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || punctuation.find(letter) != std::string_view::npos;
  });
}

bool is_queue_name(std::string_view name) { return name.size() <= 64 && is_made_of(name, "_:#/@-"); }

bool is_user_name(std::string_view name) {
  if (name.ends_with('$')) name.remove_suffix(1);
  return is_account_name(name, "_:#/@.-");
}

bool is_group_name(std::string_view name) { return is_account_name(name, "_:.-"); }

void keep_names(std::vector<std::string>& names, bool (*is_name)(std::string_view), int line, Findings& findings) {
  std::erase_if(names, [&](const std::string& name) {
    if (is_name(name)) return false;
    findings.warn(line, cat(quote(name), " is not a name, and is left out"));
    return true;
  });
}

}  // namespace bobbin::yunikorn

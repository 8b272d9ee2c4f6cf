#include "webapp/monitoring/object_name.h"

#include <fnmatch.h>

#include <algorithm>

#include "scheduler/model/text.h"

namespace bobbin::webapp {
namespace {

bool fits_wildcards(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), FNM_NOESCAPE) == 0;
}

}  // namespace

std::optional<NamePattern> NamePattern::parse(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  NamePattern pattern;
  pattern.domain_ = text.substr(0, colon);
  for (const std::string_view key : split(text.substr(colon + 1), ',')) {
    const std::size_t equals = key.find('=');
    if (key == "*") {
      pattern.open_ended_ = true;
    } else if (equals != std::string_view::npos) {
      pattern.keys_.emplace_back(key.substr(0, equals), key.substr(equals + 1));
    } else {
      return std::nullopt;
    }
  }
  return pattern;
}

bool NamePattern::matches(std::string_view name) const { return compare(name, false); }

bool NamePattern::compare(std::string_view name, bool more_keys_follow) const {
  const std::optional<NamePattern> bean = parse(name);
  if (!bean || !fits_wildcards(domain_, bean->domain_)) return false;
  const auto is_met = [&](const auto& wanted) {
    const auto key = std::ranges::find(bean->keys_, wanted.first, [](const auto& entry) { return entry.first; });
    return key == bean->keys_.end() ? more_keys_follow : fits_wildcards(wanted.second, key->second);
  };
  return (open_ended_ || more_keys_follow || keys_.size() == bean->keys_.size()) && std::ranges::all_of(keys_, is_met);
}

}  // namespace bobbin::webapp

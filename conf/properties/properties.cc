#include "conf/properties/properties.h"

#include <utility>

namespace bobbin::conf {

void Properties::set(std::string_view key, std::string value, Origin origin) {
  find_or_add(key).first = {std::move(value), std::move(origin)};
}

std::pair<Property&, bool> Properties::find_or_add(std::string_view key) {
  // Files that programs write are mostly in order.
  auto place = map_.empty() || map_.rbegin()->first < key ? map_.end() : map_.lower_bound(key);
  const bool is_new = place == map_.end() || place->first != key;
  if (is_new) place = map_.emplace_hint(place, key, Property());
  return {place->second, is_new};
}

void Properties::erase(std::string_view key) {
  if (const auto found = map_.find(key); found != map_.end()) map_.erase(found);
}

const Property* Properties::find(std::string_view key) const {
  const auto found = map_.find(key);
  return found == map_.end() ? nullptr : &found->second;
}

Properties::Range Properties::with_prefix(std::string_view prefix) const {
  // No UTF-8 text holds the byte 0xFF, so this sorts after every key with the prefix.
  return {map_.lower_bound(prefix), map_.lower_bound(std::string(prefix) + '\xFF')};
}

}  // namespace bobbin::conf

#include "conf/properties/properties.h"

#include <utility>

namespace bobbin::conf {

void Properties::set(std::string_view key, std::string value, Origin origin) {
  map_.insert_or_assign(std::string(key), Property{std::move(value), std::move(origin)});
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

#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace bobbin {

struct TextHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
};

/// A hash map that is searched by `string_view`. Never decide by its order.
template <typename Value>
using TextMap = boost::unordered_flat_map<std::string, Value, TextHash, std::equal_to<>>;

/// Gives each distinct name a dense key, for good.
template <typename Key>
class Names {
 public:
  Key intern(std::string_view name) {
    if (const Key known = find(name)) return known;
    const Key key{size()};
    names_.emplace_back(name);
    keys_.emplace(names_.back(), key);
    return key;
  }
  /// The empty key if the name was never interned.
  Key find(std::string_view name) const {
    const auto found = keys_.find(name);
    return found == keys_.end() ? Key() : found->second;
  }
  const std::string& operator[](Key key) const { return names_[key.index]; }
  uint32_t size() const { return static_cast<uint32_t>(names_.size()); }

 private:
  std::vector<std::string> names_;
  TextMap<Key> keys_;
};

}  // namespace bobbin

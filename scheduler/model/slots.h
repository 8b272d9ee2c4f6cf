#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace bobbin {

/// Owns values under dense keys, and reuses the key of an erased value. Adding may move every value.
template <typename Key, typename Value>
class Slots {
 public:
  Key add(Value value) {
    if (vacant_.empty()) {
      values_.emplace_back(std::move(value));
      return Key{static_cast<uint32_t>(values_.size() - 1)};
    }
    const Key key = vacant_.back();
    vacant_.pop_back();
    values_[key.index].emplace(std::move(value));
    return key;
  }
  void erase(Key key) {
    assert(contains(key));
    values_[key.index].reset();
    vacant_.push_back(key);
  }

  bool contains(Key key) const { return key.index < values_.size() && values_[key.index].has_value(); }
  Value& operator[](Key key) {
    assert(contains(key));
    return *values_[key.index];
  }
  const Value& operator[](Key key) const {
    assert(contains(key));
    return *values_[key.index];
  }

  /// The same keys, with default values.
  Slots blank_copy(std::size_t room) const {
    Slots copy;
    copy.values_.reserve(std::max(room, values_.size()));
    for (const std::optional<Value>& value : values_) {
      value ? copy.values_.emplace_back(std::in_place) : copy.values_.emplace_back();
    }
    copy.vacant_ = vacant_;
    return copy;
  }

  std::size_t size() const { return values_.size() - vacant_.size(); }
  /// Every key's index is below this.
  std::size_t bound() const { return values_.size(); }

  /// The keys in use now, in ascending order. The list stays good while values are added and erased.
  std::vector<Key> keys() const {
    std::vector<Key> keys;
    keys.reserve(size());
    for (uint32_t index = 0; index < values_.size(); ++index) {
      if (values_[index]) keys.push_back(Key{index});
    }
    return keys;
  }

 private:
  std::vector<std::optional<Value>> values_;
  std::vector<Key> vacant_;
};

/// A value for every key of some other table. Entries that were never written read as a default value.
///
/// The first lies in the object itself. Most tables are by partition and hold only the default one, and a pointer to
/// follow for each was most of what an allocation waited for.
template <typename Key, typename Value>
class KeyedVector {
 public:
  const Value& operator[](Key key) const {
    if (key.index == 0) return first_;
    return key.index < bound_ ? rest_[key.index - 1] : kDefault;
  }
  /// May move every value.
  Value& edit(Key key) {
    assert(key);
    if (key.index >= bound_) grow_to(key);
    return key.index == 0 ? first_ : rest_[key.index - 1];
  }
  /// Every written key's index is below this.
  uint32_t bound() const { return bound_; }

 private:
  [[gnu::noinline]] void grow_to(Key key) {
    rest_.resize(key.index);
    bound_ = key.index + 1;
  }

  static inline const Value kDefault{};
  std::vector<Value> rest_;
  uint32_t bound_ = 0;
  Value first_{};
};

}  // namespace bobbin

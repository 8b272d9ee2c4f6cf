#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace bobbin::service {

/// A list that keeps its elements, and so their buffers, when it is cleared.
template <typename Value>
class ReusedList {
 public:
  /// The new last element. It may hold an old value: set every field.
  Value& add() {
    if (size_ == values_.size()) values_.emplace_back();
    return values_[size_++];
  }
  /// Frees the elements too after a burst, so that one large reply is not paid for ever after.
  void clear() {
    if (values_.size() > kKept) values_ = std::vector<Value>();
    size_ = 0;
  }

  /// The old values that so many calls of `add` would reuse after `clear`.
  std::span<const Value> spares(std::size_t count) const {
    return std::span(values_).first(std::min(count, values_.size()));
  }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const Value& operator[](std::size_t index) const { return values_[index]; }
  const Value* begin() const { return values_.data(); }
  const Value* end() const { return values_.data() + size_; }

 private:
  static constexpr std::size_t kKept = 128;

  std::vector<Value> values_;
  std::size_t size_ = 0;
};

}  // namespace bobbin::service

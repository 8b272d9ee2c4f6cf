#pragma once

#include <optional>
#include <set>
#include <utility>

namespace bobbin::scheduler {

/// Entries kept in order, where a change moves one entry and sorts nothing. Each entry's owner keeps a copy of it.
template <typename Entry>
class Ranking {
 public:
  /// Replaces the owner's `listed` entry by `wanted`. Either may be empty.
  void update(std::optional<Entry>& listed, const std::optional<Entry>& wanted) {
    if (listed == wanted) return;
    if (listed && wanted) {
      auto node = entries_.extract(*listed);
      node.value() = *wanted;
      entries_.insert(std::move(node));
    } else if (listed) {
      entries_.erase(*listed);
    } else {
      entries_.insert(*wanted);
    }
    listed = wanted;
  }

  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  auto rbegin() const { return entries_.rbegin(); }
  auto rend() const { return entries_.rend(); }
  bool empty() const { return entries_.empty(); }
  int size() const { return static_cast<int>(entries_.size()); }
  bool operator==(const Ranking&) const = default;

 private:
  std::set<Entry> entries_;
};

}  // namespace bobbin::scheduler

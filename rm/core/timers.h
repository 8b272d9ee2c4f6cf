#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <utility>

#include "scheduler/model/prefetch.h"
#include "scheduler/model/slots.h"
#include "scheduler/model/time.h"

namespace bobbin::core {

/// Timers that all run for the same time, so that they expire in the order in which they were last started. A list
/// threaded through an array: nothing is searched or allocated.
template <typename Key>
class FifoTimers {
 public:
  /// Starts or restarts the timer. `deadline` must not be before any other in the list.
  void start(Key key, Time deadline) {
    stop(key);
    links_.edit(key) = {deadline, last_, Key()};
    (last_ ? links_.edit(last_).next : first_) = key;
    last_ = key;
    ++size_;
  }
  void stop(Key key) {
    const Link link = links_[key];
    if (link.deadline == Time::max()) return;
    (link.previous ? links_.edit(link.previous).next : first_) = link.next;
    (link.next ? links_.edit(link.next).previous : last_) = link.previous;
    links_.edit(key) = Link();
    --size_;
  }

  void prefetch(Key key) const { prefetch_line(&links_[key]); }
  bool running(Key key) const { return links_[key].deadline != Time::max(); }
  std::size_t size() const { return size_; }
  Key first() const { return first_; }
  /// `Time::max()` if none runs.
  Time next_deadline() const { return links_[first_].deadline; }

 private:
  struct Link {
    Time deadline = Time::max();
    Key previous;
    Key next;
  };

  KeyedVector<Key, Link> links_;
  Key first_;
  Key last_;
  std::size_t size_ = 0;
};

/// The same for timers of any length.
template <typename Key>
class SortedTimers {
 public:
  void start(Key key, Time deadline) {
    stop(key);
    deadlines_.emplace(key, deadline);
    order_.emplace(deadline, key);
  }
  void stop(Key key) {
    if (const auto entry = deadlines_.extract(key)) order_.erase({entry.mapped(), key});
  }

  Key first() const { return order_.empty() ? Key() : order_.begin()->second; }
  Time next_deadline() const { return order_.empty() ? Time::max() : order_.begin()->first; }

 private:
  std::map<Key, Time> deadlines_;
  std::set<std::pair<Time, Key>> order_;
};

}  // namespace bobbin::core

#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "scheduler/model/prefetch.h"

namespace bobbin::scheduler {

/// Entries kept in order, where a change moves one entry and sorts nothing. Each entry's owner keeps a copy of it.
/// Offers run through rankings all the time, so the entries lie side by side, in runs that are short enough to shift.
template <typename Entry>
class Ranking {
  using Run = std::vector<Entry>;

 public:
  /// Good until the next `update`.
  class Iterator {
   public:
    using iterator_category = std::bidirectional_iterator_tag;
    using value_type = Entry;
    using difference_type = std::ptrdiff_t;
    using pointer = const Entry*;
    using reference = const Entry&;

    Iterator() = default;
    explicit Iterator(const Run* run, std::size_t place = 0) : run_(run), place_(place) {}

    const Entry& operator*() const { return (*run_)[place_]; }
    const Entry* operator->() const { return &**this; }
    Iterator& operator++() {
      if (++place_ == run_->size()) *this = Iterator(run_ + 1);
      return *this;
    }
    Iterator& operator--() {
      if (place_ == 0) place_ = (--run_)->size();
      --place_;
      return *this;
    }
    Iterator operator++(int) { return std::exchange(*this, std::next(*this)); }
    Iterator operator--(int) { return std::exchange(*this, std::prev(*this)); }
    bool operator==(const Iterator&) const = default;

   private:
    const Run* run_ = nullptr;
    std::size_t place_ = 0;
  };

  /// Replaces the owner's `listed` entry by `wanted`. Either may be empty.
  void update(std::optional<Entry>& listed, const std::optional<Entry>& wanted) {
    if (listed == wanted) return;
    if (listed && wanted && (runs_.size() == 1 || run_of(runs_, *listed) == run_of(runs_, *wanted))) {
      shift(*listed, *wanted);
    } else {
      if (listed) erase(*listed);
      if (wanted) insert(*wanted);
    }
    listed = wanted;
  }

  Iterator begin() const { return Iterator(runs_.data()); }
  Iterator end() const { return Iterator(runs_.data() + (empty() ? 0 : runs_.size())); }
  /// The first that goes after `entry`, which need not be listed.
  Iterator after(const Entry& entry) const {
    if (empty()) return end();
    const Run& run = *run_of(runs_, entry);
    const auto place = static_cast<std::size_t>(std::upper_bound(run.begin(), run.end(), entry) - run.begin());
    return place == run.size() ? Iterator(&run + 1) : Iterator(&run, place);
  }
  void prefetch() const {
    if (!empty()) prefetch_line(runs_.front().data());
  }
  bool empty() const { return size_ == 0; }
  int size() const { return size_; }
  bool operator==(const Ranking& other) const { return std::equal(begin(), end(), other.begin(), other.end()); }

 private:
  static constexpr std::size_t kLongestRun = 64;
  static constexpr std::size_t kLongestScan = 16;

  static auto run_of(auto& runs, const Entry& entry) {
    return std::partition_point(runs.begin(), runs.end() - 1, [&](const Run& run) { return run.back() < entry; });
  }

  /// In a short run, a scan mispredicts one branch where halving mispredicts several.
  static auto place_of(Run& run, const Entry& entry) {
    return run.size() <= kLongestScan ? std::find(run.begin(), run.end(), entry)
                                      : std::lower_bound(run.begin(), run.end(), entry);
  }

  /// Within one run. Most changes move an entry by a place or two.
  void shift(const Entry& from, const Entry& to) {
    Run& run = *run_of(runs_, from);
    auto place = place_of(run, from);
    for (; place != run.begin() && to < place[-1]; --place) *place = place[-1];
    for (; place + 1 != run.end() && place[1] < to; ++place) *place = place[1];
    *place = to;
  }

  void erase(const Entry& entry) {
    const auto run = run_of(runs_, entry);
    run->erase(place_of(*run, entry));
    if (--size_ > 0 && run->empty()) runs_.erase(run);
  }

  void insert(const Entry& entry) {
    if (runs_.empty()) runs_.emplace_back();
    const auto run = run_of(runs_, entry);
    run->insert(std::lower_bound(run->begin(), run->end(), entry), entry);
    ++size_;
    if (run->size() <= kLongestRun) return;
    Run later(run->begin() + (kLongestRun / 2), run->end());
    run->resize(kLongestRun / 2);
    runs_.insert(run + 1, std::move(later));
  }

  /// None is empty, but that the last of all is kept for its memory.
  boost::container::small_vector<Run, 1> runs_;
  int size_ = 0;
};

}  // namespace bobbin::scheduler

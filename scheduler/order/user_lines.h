#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <map>
#include <optional>
#include <ranges>

#include "scheduler/order/ranking.h"
#include "scheduler/order/ranks.h"

namespace bobbin::scheduler {

/// The applications with demand in a crowded leaf, in one line for each user. An offer passes a user who is over the
/// limit with one comparison, however many applications they have.
class UserLines {
 public:
  bool empty() const { return heads_.empty(); }

  /// Replaces an application's entry. Either may be empty.
  void move(MemberKey user, std::optional<AppRank> from, const std::optional<AppRank>& to, double load) {
    const auto line = lines_.try_emplace(user).first;
    line->second.apps.update(from, to);
    place(line, load);
  }
  /// Does nothing for a user without a line.
  void set_load(MemberKey user, double load) {
    if (const auto line = lines_.find(user); line != lines_.end()) place(line, load);
  }

  /// Shows `ends` the applications of users whose load is at most `bound`, in order, until it returns true.
  template <typename Ends>
  bool any_within(double bound, const Ends& ends) const {
    Rests rests;
    for (const Head& head : heads_) {
      if (head.load > bound) continue;
      if (any_before(&head.first, rests, ends) || ends(head.first)) return true;
      add_rest(Rest(lines_.at(head.user).apps).next(), rests);
    }
    return any_before(nullptr, rests, ends);
  }

 private:
  struct Head {
    AppRank first;
    MemberKey user;
    double load = 0;

    auto operator<=>(const Head&) const = default;
  };
  struct Line {
    Ranking<AppRank> apps;
    std::optional<Head> head;
  };
  using Lines = std::map<MemberKey, Line>;
  /// What is left of the lines that have been begun, as a heap with the next application on top.
  using Rest = std::ranges::subrange<Ranking<AppRank>::Iterator>;
  using Rests = boost::container::small_vector<Rest, 8>;

  static bool goes_later(const Rest& left, const Rest& right) { return right.front() < left.front(); }

  static void add_rest(const Rest& rest, Rests& rests) {
    if (rest.empty()) return;
    rests.push_back(rest);
    std::push_heap(rests.begin(), rests.end(), goes_later);
  }

  /// A null `limit` is none.
  template <typename Ends>
  static bool any_before(const AppRank* limit, Rests& rests, const Ends& ends) {
    while (!rests.empty() && (limit == nullptr || rests.front().front() < *limit)) {
      const Rest rest = rests.front();
      if (ends(rest.front())) return true;
      std::pop_heap(rests.begin(), rests.end(), goes_later);
      rests.pop_back();
      add_rest(rest.next(), rests);
    }
    return false;
  }

  void place(Lines::iterator entry, double load) {
    auto& [user, line] = *entry;
    heads_.update(line.head, line.apps.empty() ? std::nullopt : std::optional(Head{*line.apps.begin(), user, load}));
    if (line.apps.empty()) lines_.erase(entry);
  }

  Ranking<Head> heads_;
  Lines lines_;
};

}  // namespace bobbin::scheduler

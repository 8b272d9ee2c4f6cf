#include "scheduler/preemption/division.h"

#include <array>
#include <cmath>
#include <compare>
#include <limits>
#include <set>
#include <vector>

namespace bobbin::scheduler::preemption {
namespace {

/// How badly a queue needs more. Lower is served first, and equals are served together.
struct Need {
  bool has_its_guarantee = false;
  int64_t negated_priority = 0;
  float share_of_guarantee = 0;

  auto operator<=>(const Need&) const = default;
};

/// The guarantees of the siblings that still want more. What is left is offered to each in proportion.
class Proportions {
 public:
  /// `sign` is 1 as a queue joins them, and -1 as it leaves.
  void count(const Resource& guarantee, float fraction, int sign) {
    queues_ += sign;
    guarantees_ += guarantee * sign;
    fractions_ += static_cast<double>(fraction) * sign;
    for (std::size_t type = 0; type < kMaxResourceTypes; ++type) {
      if (guarantee[type] == 0 && fraction != 0) rounded_away_[type] += sign;
    }
  }

  float of(const Resource& guarantee, float fraction, std::size_t type) const {
    // A guarantee that rounds down to nothing must not cost its queue every share of that type (YARN-11073).
    if (guarantees_[type] != 0 && rounded_away_[type] > 0) return fraction / static_cast<float>(fractions_);
    if (guarantees_[type] == 0 || fractions_ == 0) return 1.0F / static_cast<float>(queues_);
    return static_cast<float>(guarantee[type]) / static_cast<float>(guarantees_[type]);
  }

 private:
  int queues_ = 0;
  Resource guarantees_;
  /// The sum of their absolute capacities.
  double fractions_ = 0;
  std::array<int, kMaxResourceTypes> rounded_away_{};
};

/// Divides what one parent deserves among its children. Sizes are compared as shares of that.
class Family {
 public:
  Family(const State& state, DivisionRules rules, Standings& standings, const Standing& parent)
      : state_(state), calculator_(state.calculator()), rules_(rules), standings_(standings), parent_(parent) {}

  /// Children without a guarantee get only what the others leave.
  void share_out() {
    std::vector<std::size_t> guaranteed;
    std::vector<std::size_t> others;
    for (const std::size_t place : parent_.children) {
      (exceeds(row(place).guarantee, {}) ? guaranteed : others).push_back(place);
    }
    left_ = parent_.deserved;
    fill(guaranteed);
    if (exceeds(left_, {})) fill(others);
  }

  void assess_debts(const Resource& budget) {
    Resource overdrawn;
    for (const std::size_t place : parent_.children) {
      const Standing& child = row(place);
      if (exceeds(child.used, child.deserved)) overdrawn += child.used - child.deserved;
    }
    const float scale = exceeds(overdrawn, budget) ? calculator_.divide(parent_.deserved, budget, overdrawn) : 1;
    for (const std::size_t place : parent_.children) row(place).owed = debt(row(place), scale);
  }

 private:
  Standing& row(std::size_t place) const { return standings_.rows[place]; }
  bool exceeds(const Resource& left, const Resource& right) const {
    return calculator_.compare(parent_.deserved, left, right) > 0;
  }
  Resource lesser(const Resource& left, const Resource& right) const { return exceeds(left, right) ? right : left; }
  Resource greater(const Resource& left, const Resource& right) const { return exceeds(right, left) ? right : left; }
  bool is_leaf(const Standing& child) const { return state_.tree[child.queue].is_leaf(); }
  float fraction(const Standing& child) const {
    return state_.tree[child.queue].capacity(standings_.partition).absolute_capacity;
  }

  /// Each child keeps what it holds within its guarantee. The rest goes, a slice at a time, to whoever is neediest.
  void fill(const std::vector<std::size_t>& children) {
    std::set<std::pair<Need, std::size_t>> line;
    Proportions proportions;
    for (const std::size_t place : children) {
      Standing& child = row(place);
      child.deserved =
          exceeds(child.used, child.guarantee) ? min_each(child.guarantee, child.used) + child.shielded : child.used;
      left_ -= child.deserved;
      if (!exceeds(child.used + child.wanted, child.deserved)) continue;
      line.emplace(need(child), place);
      proportions.count(child.guarantee, fraction(child), 1);
    }
    for (const auto& entry : line) note_unsatisfied(row(entry.second));

    std::vector<std::size_t> neediest;
    while (!line.empty() && exceeds(left_, {})) {
      neediest.clear();
      for (const Need first = line.begin()->first; !line.empty() && line.begin()->first == first;) {
        neediest.push_back(line.extract(line.begin()).value().second);
      }
      const Proportions shares = proportions;
      const Resource on_offer = left_;
      for (const std::size_t place : neediest) {
        Standing& child = row(place);
        if (serve(child, slice(on_offer, shares, child))) {
          line.emplace(need(child), place);
        } else {
          proportions.count(child.guarantee, fraction(child), -1);
        }
      }
    }
  }

  void note_unsatisfied(Standing& child) {
    if (child.unsatisfied || !is_leaf(child)) return;
    child.unsatisfied = true;
    standings_.unsatisfied.push_back(child.queue);
  }

  Need need(const Standing& child) const {
    float share = std::numeric_limits<float>::infinity();
    if (exceeds(child.guarantee, {})) {
      const float ratio = calculator_.divide(parent_.deserved, child.deserved, child.guarantee);
      if (!std::isnan(ratio)) share = ratio;
    }
    return {share >= 1, -int64_t{sibling_priority(state_, child.queue)}, share};
  }

  /// The dominant calculator rounds a slice up, and the other to the nearest megabyte.
  Resource slice(const Resource& on_offer, const Proportions& shares, const Standing& child) const {
    Resource part;
    for (std::size_t type = 0; type < calculator_.counted_types(); ++type) {
      const double exact = static_cast<double>(on_offer[type]) * shares.of(child.guarantee, fraction(child), type);
      part[type] = to_amount(calculator_.dominant() ? std::ceil(exact) : exact + 0.5);
    }
    return min_each(part, left_);
  }

  /// Gives the child as much of `offer` as it has a use for. Returns whether that was anything.
  bool serve(Standing& child, const Resource& offer) {
    if (!calculator_.any_positive(left_)) return false;
    const Resource& wanted = rules_.for_reservations ? child.wanted : child.wanted_unreserved;
    Resource taken =
        min_each(lesser(offer, child.used + wanted - child.deserved), max_each(child.ceiling - child.deserved, {}));
    if (is_leaf(child) && !rules_.beyond_guarantees) {
      taken = lesser(taken, greater(greater(child.used, child.guarantee) - child.deserved, {}));
    }
    taken = min_each(max_each(taken, {}), offer);
    child.deserved += taken;
    left_ = max_each(left_ - taken, {});
    return exceeds(taken, {});
  }

  /// Use within this margin above the guarantee is left alone.
  bool in_dead_zone(const Standing& leaf) const {
    const double margin = state_.spec().preemption.max_ignored_over_capacity;
    return state_.compare(leaf.used, scale_down(leaf.guarantee, 1 + margin)) <= 0;
  }

  Resource debt(const Standing& child, float scale) const {
    if (!is_leaf(child) || state_.tree[child.queue].preemption_disabled || in_dead_zone(child)) return {};
    const Resource held = child.used - state_.queues[child.queue].killable[standings_.partition];
    const Resource kept = greater(lesser(child.used + child.wanted, child.guarantee), child.deserved);
    if (!exceeds(held, kept)) return {};
    const Resource owed = scale_down(held - kept, scale);
    if (rules_.for_reservations || state_.compare(owed, {}) <= 0) return owed;
    return calculator_.scale_up(owed, state_.spec().preemption.natural_termination_factor, {1, 1});
  }

  const State& state_;
  const Calculator& calculator_;
  DivisionRules rules_;
  Standings& standings_;
  const Standing& parent_;
  /// What has not been given to a child yet.
  Resource left_;
};

}  // namespace

void divide(const State& state, DivisionRules rules, const Resource& budget, Standings& standings) {
  for (Standing& row : standings.rows) row.deserved = {};
  standings.rows.front().deserved = standings.rows.front().guarantee;
  for (const Standing& parent : standings.rows) {
    if (parent.children.empty()) continue;
    Family family(state, rules, standings, parent);
    family.share_out();
    family.assess_debts(budget);
  }
}

}  // namespace bobbin::scheduler::preemption

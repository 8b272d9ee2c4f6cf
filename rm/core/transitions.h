#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>

namespace bobbin::core {

/// One row of a life cycle: in any of some states, an event leads to another.
template <typename State, typename Event>
class Transition {
 public:
  constexpr Transition(std::initializer_list<State> from, Event event, State to) : event_(event), to_(to) {
    for (const State state : from) from_ |= bit(state);
  }

  constexpr bool applies(State state, Event event) const { return event == event_ && (from_ & bit(state)) != 0; }
  constexpr State to() const { return to_; }

 private:
  static constexpr uint32_t bit(State state) { return uint32_t{1} << static_cast<uint32_t>(state); }

  uint32_t from_ = 0;
  Event event_;
  State to_;
};

/// Empty if the table has no row for it: the event is then late or repeated, and is ignored.
template <typename State, typename Event, std::size_t kRows>
constexpr std::optional<State> next_state(const std::array<Transition<State, Event>, kRows>& table, State state,
                                          Event event) {
  for (const auto& row : table) {
    if (row.applies(state, event)) return row.to();
  }
  return std::nullopt;
}

}  // namespace bobbin::core

#pragma once

#include <span>

#include "scheduler/model/result.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// Applies a master's order. Within it, the last line for a key and place wins, and a total of zero withdraws the
/// key's hosts and racks too. Returns whether any total was set.
bool set_asks(State& state, AppKey app, std::span<const Ask> asks);
/// The same for an order from a master, which is held to `kMaxRequestEntries`.
Result<void> apply_asks(State& state, AppKey app, std::span<const Ask> asks);

/// Counts a granted container off its request. Returns the change in pending usage, for the caller to book.
Usage count_off(State& state, AppKey app, const RequestKey& key, const Node& node, Locality locality);

/// Asks again for a container that ended before its master heard of it.
void ask_again(State& state, const Container& container);

/// Drops one request, or all of them with their counts of offers. Reservations must have been cancelled.
void drop_request(State& state, AppKey app, const RequestKey& key);
void drop_all_requests(State& state, AppKey app);

}  // namespace bobbin::scheduler

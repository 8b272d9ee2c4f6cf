#include "scheduler/allocation/node_fit.h"

#include <algorithm>

#include "scheduler/allocation/locality.h"
#include "scheduler/order/queue_order.h"

namespace bobbin::scheduler {
namespace {

bool below_guarantee(const State& state, QueueKey leaf, PartitionKey partition) {
  const QueueCapacity& capacity = state.tree[leaf].capacity(partition);
  if (capacity.effective_min.is_zero())
    return absolute_used_capacity(state, leaf, partition) < capacity.absolute_capacity;
  return state.compare(state.usage(leaf, partition).used, capacity.effective_min) < 0;
}

/// The oldest killable containers of other leaves that together make room for `size`; none if they cannot.
std::vector<ContainerKey> choose_killable(const State& state, const Node& node, QueueKey leaf, const Resource& size) {
  std::vector<ContainerKey> victims;
  Resource room = node.free();
  for (const ContainerKey key : node.containers) {
    const Container& container = state.containers[key];
    if (!container.killable || state.apps[container.app].queue == leaf) continue;
    victims.push_back(key);
    room += container.size;
    if (state.calculator().fits(size, room)) return victims;
  }
  return {};
}

NodeKey reservation_to_trade(const State& state, const Request& request, const Resource& needed) {
  const auto large_enough = std::ranges::find_if(request.reserved, [&](NodeKey node) {
    return state.calculator().fits(needed, state.nodes[node].reservation->size);
  });
  return large_enough == request.reserved.end() ? NodeKey() : *large_enough;
}

/// What a reservation must make up for if the request is to get a container; empty if it need not give one up.
std::optional<Resource> trade_needed(const State& state, const Resource& size, const Allowance& allowance,
                                     bool enough_reserved) {
  if (!state.spec().reservations_continue_looking) return std::nullopt;
  const Resource shortfall = state.greater(size - allowance.headroom, allowance.user_excess);
  if (state.calculator().any_positive(shortfall)) return shortfall;
  return enough_reserved ? std::optional(size) : std::nullopt;
}

Result<Grant, Blocker> fit_size(const State& state, const Candidate& candidate, const Resource& size,
                                Locality locality) {
  const Calculator& calculator = state.calculator();
  const Node& node = state.nodes[candidate.node];
  const Application& app = state.apps[candidate.app];
  const Resource whole = candidate.key.grows ? size + state.containers[candidate.key.container].size : size;
  if (!calculator.fits(whole, node.total)) return Blocker(blocker::TooLarge{node.partition, whole, node.total});

  Grant grant{candidate.app, candidate.key, candidate.node, size, locality};
  const Allowance* allowance = candidate.allowance;
  grant.reserves = !calculator.fits(size, node.free());
  if (grant.reserves && !node.killable.is_zero() && below_guarantee(state, app.queue, node.partition)) {
    grant.victims = choose_killable(state, node, app.queue, size);
    grant.reserves = grant.victims.empty();
  }
  if (allowance == nullptr) return grant;

  const std::optional<Blocker> enough_reserved = check_reservation_count(state, app, candidate.request, size);
  if (grant.reserves && enough_reserved) return *enough_reserved;
  const std::optional<Resource> needed = trade_needed(state, size, *allowance, enough_reserved.has_value());
  if (!needed) return grant;
  if (!grant.reserves) grant.traded = reservation_to_trade(state, candidate.request, *needed);
  if (grant.traded) return grant;
  return Blocker(blocker::Reserved{static_cast<int32_t>(candidate.request.reserved.size())});
}

}  // namespace

Result<Grant, Blocker> fit_on_node(const State& state, const Candidate& candidate) {
  const Request& request = candidate.request;
  const Node& node = state.nodes[candidate.node];
  const Blocker strict = blocker::LocalityWait{.strict = true};
  // Several nodes may share a host's name, and a container grows only where it is.
  if (candidate.key.grows && state.containers[candidate.key.container].node != candidate.node) return strict;
  // A host counts only together with its rack.
  if (const Want* rack = request.wanted_at(node.rack)) {
    if (const Want* host = request.wanted_at(node.name)) {
      if (auto grant = fit_size(state, candidate, host->size, Locality::kHost)) return grant;
    }
    if (!rack->relax) return strict;
    if (!check_rack_wait(state, candidate.offers)) {
      if (auto grant = fit_size(state, candidate, rack->size, Locality::kRack)) return grant;
    }
  }
  if (!request.anywhere.relax) return strict;
  if (candidate.allowance != nullptr) {
    if (auto wait = check_anywhere_wait(state, request, candidate.offers)) return *wait;
  }
  return fit_size(state, candidate, request.anywhere.size, Locality::kAny);
}

Takes nodes_taken(const State& state, const Application& app, const Request& request, const Allowance& allowance) {
  const Resource& size = request.anywhere.size;
  const std::optional<Resource> needed =
      trade_needed(state, size, allowance, check_reservation_count(state, app, request, size).has_value());
  if (!needed) return Takes::kAny;
  return reservation_to_trade(state, request, *needed) ? Takes::kRoomy : Takes::kNone;
}

std::optional<Blocker> check_reservation_count(const State& state, const Application& app, const Request& request,
                                               const Resource& size) {
  const auto reserved = static_cast<int32_t>(request.reserved.size());
  if (reserved < request.anywhere.count) return std::nullopt;
  // The larger a container is beside the largest allowed, the slower it earns more.
  const Resource& largest = state.tree[app.queue].maximum_allocation;
  const float bulk = std::min(state.calculator().ratio(size, largest),
                              state.calculator().ratio(largest - state.spec().minimum_allocation, largest));
  const float earned = static_cast<float>(request.re_reservations) / static_cast<float>(reserved) * (1 - bulk);
  if (reserved < request.anywhere.count + to_amount(earned)) return std::nullopt;
  return blocker::Reserved{reserved};
}

}  // namespace bobbin::scheduler

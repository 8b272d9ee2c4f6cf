#include "scheduler/allocation/placer.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "scheduler/allocation/commit.h"
#include "scheduler/allocation/locality.h"
#include "scheduler/allocation/node_fit.h"
#include "scheduler/allocation/propose.h"
#include "scheduler/containers/reservations.h"
#include "scheduler/nodes/node_room.h"
#include "scheduler/nodes/nodes.h"
#include "scheduler/order/replay.h"
#include "scheduler/quotas/quota_rules.h"
#include "scheduler/quotas/review.h"

namespace bobbin::scheduler {
namespace {

/// With no limit on assignments, Hadoop would repeat a rejected proposal for ever.
constexpr int64_t kMaxRejectedRounds = 1000;
/// A node may claim any size, and a master ask for billions.
constexpr std::size_t kMaxContainers = 5'000'000;
constexpr int64_t kPatienceInSilence = 10;

}  // namespace

void Placer::heartbeat(NodeKey key) {
  Node& node = state_.nodes[key];
  node.last_heartbeat = now_;
  node.last_heartbeat_number = ++state_.totals.heartbeats;
  if (std::exchange(node.silent, false)) note_room(state_, key);
  enforce_node_size(state_, key, now_);
  if (node.reservation) {
    offer_reserved(key);
  } else if (state_.spec().schedule_asynchronously) {
    offer_and_search(key);
  } else {
    offer_up_to_limits(key);
  }
  review_quotas(state_);
}

void Placer::offer_reserved(NodeKey key) {
  const Reservation reservation = *state_.nodes[key].reservation;
  Application& app = state_.apps[reservation.app];
  end_replay(state_, app.queue);
  Request& request = app.request(reservation.request);
  if (request.anywhere.count == 0 || state_.nodes[key].closed || state_.tree[app.queue].detached) {
    cancel_reservation(state_, key);
    return;
  }
  if (check_blacklist(app, state_.nodes[key])) return;
  const auto grant = fit_on_node(state_, {reservation.app, reservation.request, request, key, ++request.offers});
  if (!grant) return;
  if (check_quotas(state_, app, grant->size - reservation.size)) {
    cancel_reservation(state_, key);
  } else if (grant->reserves) {
    ++request.re_reservations;
    ++state_.changes;
  } else {
    commit_reserved(state_, *grant, now_);
  }
}

void Placer::offer_up_to_limits(NodeKey node) {
  const SchedulerSpec& spec = state_.spec();
  const int64_t limit = spec.max_assignments_per_heartbeat;
  int64_t rounds_left = limit == -1 ? std::numeric_limits<int64_t>::max() : limit;
  if (!spec.multiple_assignments_per_heartbeat) rounds_left = 1;
  int64_t off_switch_left = spec.max_off_switch_assignments_per_heartbeat;
  while (propose_for_node(node, spec.chooses_nodes())) {
    const bool off_switch = proposal_.grant->locality == Locality::kAny;
    const bool last = proposal_.grant->reserves;
    int64_t rounds = 1;
    if (proposal_.rejected) rounds_left = std::min(rounds_left, kMaxRejectedRounds);
    if (proposal_.rejected && !last && !proposal_.waits_for_offers) {
      // The rounds that are left would all end the same way.
      rounds = std::max<int64_t>(1, std::min(rounds_left, off_switch_left));
    }
    commit(state_, proposal_, now_, rounds);
    rounds_left -= rounds;
    off_switch_left -= off_switch ? rounds : 0;
    if (last || rounds_left <= 0 || off_switch_left <= 0) return;
  }
}

// The node is offered for as long as it is the one that requests take. After that `place_now` does the rest, so that
// one heartbeat does not count as many missed offers.
void Placer::offer_and_search(NodeKey node) {
  while (propose_for_node(node, true)) {
    commit(state_, proposal_, now_);
    if (proposal_.grant->node != node) return;
  }
}

/// Returns whether there is a grant, which is left for the caller to commit.
bool Placer::propose_for_node(NodeKey key, bool search) {
  const Node& node = state_.nodes[key];
  if (!takes_offers(state_, node)) return false;
  if (propose_in_lane({{node.partition, false}, key, search})) return true;
  return !state_.partitions[node.partition].exclusive && propose_in_lane({{node.partition, true}, key, search});
}

bool Placer::propose_in_lane(const Offer& offer) {
  if (state_.containers.size() >= kMaxContainers) return false;
  review_quotas(state_);
  const LaneKey lane = offer.lane.key();
  if (offer.node && walk_ == Walk::kIndexed && state_.standstills[lane].on_heartbeat == state_.changes) return false;
  do {
    propose(state_, offer, walk_, proposal_);
  } while (proposal_.grant && drop_if_silent(proposal_.grant->node));
  if (proposal_.grant) return true;

  commit(state_, proposal_, now_);
  if (!offer.node) {
    state_.standstills.edit(lane).between_heartbeats = state_.changes;
  } else if (proposal_.counts.empty() && proposal_.passed.empty()) {
    state_.standstills.edit(lane).on_heartbeat = state_.changes;
  }
  return false;
}

void Placer::place_now() {
  review_quotas(state_);
  if (!state_.spec().schedule_asynchronously) return;
  for (bool placed = true; placed;) {
    placed = false;
    for (const Lane lane : state_.lanes) {
      while (place_one(lane)) placed = true;
    }
  }
}

/// Returns whether it is worth trying again.
bool Placer::place_one(Lane lane) {
  const NodeIndex& index = state_.node_indexes[lane.partition];
  if (!index.may_fit(state_.spec().minimum_allocation, state_.calculator())) return false;
  if (state_.standstills[lane.key()].between_heartbeats == state_.changes) return false;
  if (!propose_in_lane({.lane = lane, .search = true})) return false;
  commit(state_, proposal_, now_);
  review_quotas(state_);
  return true;
}

/// A node that has died is soon the emptiest, and would get every container until it expires. While the others are
/// quiet too, it is more likely that the server or the whole machine has stalled, and the node gets longer.
bool Placer::drop_if_silent(NodeKey key) {
  Node& node = state_.nodes[key];
  const bool others_heard =
      std::cmp_greater_equal(state_.totals.heartbeats - node.last_heartbeat_number, state_.nodes.size());
  if (now_ == node.last_heartbeat ||
      (now_ - node.last_heartbeat) / (others_heard ? 1 : kPatienceInSilence) <= state_.spec().max_node_silence)
    return false;
  node.silent = true;
  note_room(state_, key);
  return true;
}

}  // namespace bobbin::scheduler

#include "scheduler/allocation/commit.h"

#include <utility>

#include "scheduler/allocation/refusals.h"
#include "scheduler/applications/requests.h"
#include "scheduler/containers/containers.h"
#include "scheduler/containers/reservations.h"
#include "scheduler/ledger/ledger.h"
#include "scheduler/limits/user_limit.h"
#include "scheduler/model/prefetch.h"
#include "scheduler/order/app_order.h"
#include "scheduler/order/replay.h"

namespace bobbin::scheduler {
namespace {

void commit_visits(State& state, const Proposal& proposal) {
  for (const QueueKey queue : proposal.revisited) end_own_replay(state, queue, proposal.offer.lane.partition);
  bool limits_moved = !proposal.passed.empty();
  for (const Proposal::Visit& visit : proposal.visits) {
    settle_fair_shares(state, visit.leaf);
    if (!visit.opened) continue;
    LeafState& leaf = state.edit_leaf(visit.leaf);
    limits_moved |= std::exchange(leaf.stored_limit, visit.remembered_limit) != visit.remembered_limit;
    leaf.stored_at = state.offers;
    note_user_limit(state, visit.leaf, proposal.offer.lane, visit.base_user_limit).blocks_everyone |=
        visit.all_users_blocked;
  }
  // Another lane's next offer would now have its own limits to put back.
  for (LaneKey lane{0}; limits_moved && lane.index < state.standstills.bound(); ++lane.index) {
    state.standstills.edit(lane).on_heartbeat = 0;
  }
}

void commit_counts(State& state, const Proposal& proposal, int64_t rounds) {
  for (const OfferCount& count : proposal.counts) count.apply_to(state.apps[count.app].request(count.request), rounds);
}

/// A request that got what it waited for starts to wait anew. Hadoop does this before its last check.
void restart_waits(State& state, const Grant& grant) {
  Application& app = state.apps[grant.app];
  // Another partition's replay may hold counts back.
  end_replay(state, app.queue);
  Request& request = app.request(grant.request);
  if (grant.locality == Locality::kHost ||
      (grant.locality == Locality::kRack && state.spec().rack_locality_full_reset)) {
    request.offers = 0;
  }
  if (state.nodes[grant.node].partition == kDefaultPartition) request.unlabelled_offers = 0;
}

/// `change` is what else to book in the node's partition: one entry keeps a fulfilled reservation from counting as use
/// that went and came.
void grant_container(State& state, const Grant& grant, int64_t number, Usage change, Time now) {
  for (const ContainerKey victim : grant.victims) end_container(state, victim, Event::Kind::kPreempted);
  Application& app = state.apps[grant.app];
  const Node& node = state.nodes[grant.node];
  const Request& request = app.request(grant.request);
  const Want* rack = request.wanted_at(node.rack);
  const Container container{
      .id = {{app.id, app.attempt}, number},
      .app = grant.app,
      .node = grant.node,
      .size = grant.size,
      .request = grant.request,
      .requested_partition = request.partition,
      .created = now,
      .locality = grant.locality,
      .is_master = std::exchange(app.awaits_master, false),
      .rack_relax = rack == nullptr || rack->relax,
      .anywhere_relax = request.anywhere.relax,
  };

  const Usage served = count_off(state, grant.app, grant.request, node, grant.locality);
  if (container.requested_partition == node.partition) {
    change += served;
  } else {
    book(state, grant.app, container.requested_partition, served);
  }
  if (grant.request.grows) {
    book(state, grant.app, node.partition, change);
    drop_request(state, grant.app, grant.request);
    resize_container(state, grant.request.container, grant.size);
    state.events.push_back({Event::Kind::kGrown, grant.request.container});
    return;
  }
  state.events.push_back({Event::Kind::kGranted, add_container(state, container)});
  book(state, grant.app, node.partition, change += container_usage(grant.size, 1));
}

}  // namespace

void commit(State& state, const Proposal& proposal, Time now, int64_t rounds) {
  ++state.offers;
  commit_visits(state, proposal);
  commit_refusals(state, proposal, rounds);
  if (proposal.offer.node) commit_counts(state, proposal, rounds);
  if (!proposal.grant) return;
  const Grant& grant = *proposal.grant;
  const std::vector<ContainerKey>& held = state.apps[grant.app].containers;
  prefetch_line(held.data() + held.size());
  restart_waits(state, grant);
  if (proposal.rejected) return;

  Application& app = state.apps[grant.app];
  const int64_t number = ++app.last_container_number;
  if (grant.reserves) {
    reserve(state, grant.node,
            {grant.app, grant.request, grant.size, number, app.request(grant.request).partition, now});
    return;
  }
  if (grant.traded) cancel_reservation(state, grant.traded);
  grant_container(state, grant, number, {}, now);
}

void commit_reserved(State& state, const Grant& grant, Time now) {
  const Reservation reservation = take_reservation(state, grant.node);
  grant_container(state, grant, reservation.container_number, reservation_usage(reservation.size, -1), now);
  ++state.totals.fulfilled_reservations;
}

}  // namespace bobbin::scheduler

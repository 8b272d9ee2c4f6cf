#include "scheduler/allocation/refusals.h"

#include <optional>

#include "scheduler/limits/queue_limit.h"

namespace bobbin::scheduler {
namespace {

constexpr Resource kSome(1, 1);

void note_smallest(Replay& replay, const Resource& size) {
  replay.smallest = replay.depends_on_nodes ? min_each(replay.smallest, size) : size;
  replay.depends_on_nodes = true;
}

// These two return the room within the queue from which on more makes no difference, if there is such an amount.

std::optional<Resource> record_leaf(const State& state, const Proposal& proposal, const Proposal::Refusal& refusal,
                                    Replay& replay) {
  const Proposal::Visit& visit = proposal.visits[refusal.visit];
  replay.opens = visit.opened;
  replay.counts.assign(proposal.counts.begin() + refusal.first_count, proposal.counts.begin() + refusal.end_count);
  Resource enough = kSome;
  for (const OfferCount& count : replay.counts) {
    const Resource& size = state.apps[count.app].find_request(count.request)->anywhere.size;
    enough = max_each(enough, size);
    if (count.takes != Takes::kNone) note_smallest(replay, size);
    replay.takes_heartbeats |= count.takes == Takes::kAny;
  }
  return visit.met_barrier ? std::nullopt : std::optional(enough);
}

std::optional<Resource> record_parent(const State& state, QueueKey key, Lane lane, Replay& replay) {
  const Resource passed = key == QueueTree::root() ? state.partitions[lane.partition].total
                                                   : limit_for_child(state, key, lane.partition, replay.left);
  replay.room = room_for_children(state, key, lane.partition, passed);
  replay.counts.clear();
  std::optional<Resource> enough = kSome;
  for (const QueueRank& child : state.queues[key].lanes[lane.key()].children) {
    const Replay& below = state.replays[lane.partition][child.queue];
    const bool reached = below.active && below.latest == replay.recorded;
    if (!reached || !below.ample) enough.reset();
    if (!reached) continue;
    if (enough) enough = max_each(*enough, below.least_left + (replay.room - below.left));
    if (below.depends_on_nodes) note_smallest(replay, below.smallest);
    replay.takes_heartbeats |= below.takes_heartbeats;
  }
  return enough;
}

/// A limit makes no difference once it leaves `enough` room, or once the queue's own maximum takes its place.
void bound_from_below(const State& state, QueueKey key, PartitionKey partition, const std::optional<Resource>& enough,
                      Replay& replay) {
  const Resource& used = state.usage(key, partition).used;
  const Resource& maximum = state.tree[key].capacity(partition).effective_max;
  const bool maximum_leaves_enough = enough && state.calculator().fits(used + *enough, maximum);
  const Resource& below = maximum_leaves_enough ? used : maximum;
  const Resource limit = below + (maximum_leaves_enough ? *enough : kSome);
  // What is passed down is rounded down.
  replay.least_left = max_each(limit - used + state.spec().minimum_allocation, kSome);
  replay.ample = state.compare(below, limit) < 0 && state.calculator().fits(replay.least_left, replay.left);
}

void start_replay(State& state, const Proposal& proposal, const Proposal::Refusal& refusal) {
  const Lane lane = proposal.offer.lane;
  Replay& replay = state.replays.edit(lane.partition).edit(refusal.queue);
  ++state.queues.edit(refusal.queue).replays;
  replay.active = true;
  replay.ample = replay.takes_heartbeats = replay.depends_on_nodes = replay.opens = false;
  replay.recorded = replay.latest = state.offers;
  replay.times = 0;
  replay.left = refusal.left;
  replay.withholds = !refusal.withheld.is_zero();
  if (replay.withholds) replay.withheld = refusal.withheld;
  const std::optional<Resource> enough = state.tree[refusal.queue].is_leaf()
                                             ? record_leaf(state, proposal, refusal, replay)
                                             : record_parent(state, refusal.queue, lane, replay);
  if (refusal.queue != QueueTree::root()) bound_from_below(state, refusal.queue, lane.partition, enough, replay);
}

}  // namespace

bool would_replay(const State& state, const Replay& replay, const Offer& offer, const Resource& left) {
  const Calculator& calculator = state.calculator();
  if (!replay.active || !offer.may_replay) return false;
  if (!(replay.ample ? calculator.fits(replay.least_left, left) : calculator.all_zero(left - replay.left)))
    return false;
  if (!replay.depends_on_nodes) return true;
  if (offer.node && (replay.takes_heartbeats || calculator.fits(replay.smallest, state.nodes[offer.node].free()))) {
    return false;
  }
  return !offer.search || !state.node_indexes[offer.lane.partition].may_fit(replay.smallest, calculator);
}

void commit_refusals(State& state, const Proposal& proposal, int64_t rounds) {
  for (const Proposal::Passed& passed : proposal.passed) {
    Replay& replay = state.replays.edit(proposal.offer.lane.partition).edit(passed.queue);
    replay.latest = state.offers;
    replay.times += proposal.offer.node ? rounds : 0;
    replay.left = passed.left;
  }
  for (const Proposal::Refusal& refusal : proposal.refusals) start_replay(state, proposal, refusal);
}

}  // namespace bobbin::scheduler

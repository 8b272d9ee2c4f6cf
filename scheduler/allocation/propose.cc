#include "scheduler/allocation/propose.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "scheduler/allocation/locality.h"
#include "scheduler/allocation/node_fit.h"
#include "scheduler/allocation/refusals.h"
#include "scheduler/limits/queue_limit.h"
#include "scheduler/limits/user_limit.h"
#include "scheduler/order/app_order.h"
#include "scheduler/order/queue_order.h"
#include "scheduler/quotas/quota_rules.h"
#include "scheduler/state/prefetch.h"

namespace bobbin::scheduler {
namespace {

/// Where an offer goes after a request, an application or a queue has had it.
enum class Next : uint8_t {
  kRequest,
  kApplication,
  kQueue,
  /// To the next queue, but without this leaf's headroom: a request is too large for that, and the room is kept for it.
  kBarrier,
  kDone,
};

constexpr int kLookAhead = 3;

class Walker {
 public:
  Walker(const State& state, Walk walk, Proposal& proposal)
      : state_(state), plain_(walk == Walk::kPlain), proposal_(proposal), offer_(proposal.offer), lane_(offer_.lane) {}

  void run() {
    Resource withheld;
    offer_to(QueueTree::root(), {}, withheld);
  }

 private:
  /// `left` is what the parent has to hand out. Sets `withheld` to what barriers in the subtree keep from later
  /// siblings.
  Next offer_to(QueueKey key, const Resource& left, Resource& withheld) {
    const Replay& replay = replays_[key];
    if (takes_shortcuts_ && would_replay(state_, replay, offer_, left)) {
      proposal_.passed.push_back({key, left});
      if (replay.withholds) withheld = replay.withheld;
      return Next::kQueue;
    }
    if (state_.tree[key].is_leaf()) {
      prefetch_queue(state_, key);
      prefetch_queue_in(state_, key, lane_.partition);
    }
    if (replay.active && !lane_.borrowing) proposal_.revisited.push_back(key);
    const auto first_visit = static_cast<uint32_t>(proposal_.visits.size());
    const auto first_count = static_cast<uint32_t>(proposal_.counts.size());
    const int one_offs = one_offs_;
    const Next next = visit(key, left, withheld);
    if (takes_shortcuts_ && next != Next::kDone && one_offs_ == one_offs) {
      proposal_.refusals.push_back(
          {key, first_visit, first_count, static_cast<uint32_t>(proposal_.counts.size()), left, withheld});
    }
    return next;
  }

  Next visit(QueueKey key, const Resource& left, Resource& withheld) {
    const Queue& queue = state_.tree[key];
    const bool is_root = key == QueueTree::root();
    // A ranking lists no queue that fails these.
    if (plain_ || is_root) {
      if (!lane_.borrowing && !queue.can_access(lane_.partition)) return Next::kQueue;
      if (state_.usage(key, lane_.demand()).pending_containers == 0) return Next::kQueue;
    }
    // When lending, Hadoop starts from the default partition's total.
    const Resource passed =
        is_root ? state_.partitions[lane_.demand()].total : limit_for_child(state_, key, lane_.partition, left);
    return queue.is_leaf() ? visit_leaf(key, passed, withheld) : visit_parent(key, passed, withheld);
  }

  Next visit_parent(QueueKey key, const Resource& passed, Resource& withheld) {
    // Of reservations, Hadoop's parents know only the memory and vcores of those in the default partition.
    const Resource& reserved = state_.usage(key, kDefaultPartition).reserved;
    if (check_queue_open(state_, key, lane_.partition, queue_limit(state_, key, lane_, passed),
                         {reserved.memory_mb(), reserved.vcores()})) {
      return Next::kQueue;
    }
    const Resource room = room_for_children(state_, key, lane_.partition, passed);
    Resource left = room;
    bool exhausted = is_exhausted(left);
    const auto takes_it = [&](const QueueRank& child) {
      if (exhausted && child.needs_room) return false;
      Resource by_child;
      if (offer_to(child.queue, left, by_child) == Next::kDone) return true;
      if (!by_child.is_zero()) {
        left -= state_.greater(by_child, {});
        exhausted = is_exhausted(left);
      }
      return false;
    };
    if (plain_ ? std::ranges::any_of(sorted_children(key), takes_it)
               : any_child(state_.queues[key].lanes[lane_.key()].children, exhausted, takes_it)) {
      return Next::kDone;
    }
    withheld = room - left;
    return Next::kQueue;
  }

  /// `any_of`, which asks for the memory of the next few children while it visits one.
  bool any_child(const Ranking<QueueRank>& children, const bool& exhausted, const auto& takes_it) const {
    const auto end = children.end();
    auto far = children.begin();
    auto near = far;
    const auto look_far = [&] {
      if (far == end) return;
      if (!exhausted || !far->needs_room) prefetch_replay(replays_[far->queue]);
      ++far;
    };
    const auto look_near = [&] {
      if (near == end) return;
      if (!exhausted && !replays_[near->queue].active) prefetch_queue(state_, near->queue);
      ++near;
    };
    for (int count = 0; count < kLookAhead; ++count) look_far();
    look_near();
    for (const QueueRank& child : children) {
      look_far();
      look_near();
      if (takes_it(child)) return true;
    }
    return false;
  }

  /// Whether a parent has nothing left to hand out, so that an offer can only trade a reservation.
  bool is_exhausted(const Resource& left) const { return takes_shortcuts_ && state_.calculator().all_zero(left); }

  Next visit_leaf(QueueKey key, const Resource& passed, Resource& withheld) {
    const LeafState& leaf = state_.leaf(key);
    Proposal::Visit& visit = proposal_.visits.emplace_back(Proposal::Visit{.leaf = key});
    const Resource limit = queue_limit(state_, key, lane_, passed);
    const Resource& used = state_.usage(key, lane_.partition).used;
    const Resource headroom = limit - used;
    const auto open = [&] {
      if (std::exchange(visit.opened, true)) return;
      visit.remembered_limit = limit_to_remember(state_, key, passed);
      visit.base_user_limit = base_user_limit(state_, key, lane_);
    };

    // At its limit, the leaf stays open only for as long as each application in turn could give up a reservation.
    const bool at_limit = state_.compare(used, limit) >= 0;
    const bool visit_all = plain_ || at_limit;
    if (!visit_all) {
      open();
      const UserLimitMemo& memo = leaf.user_limits[lane_.key()];
      if (memo.version == leaf.users_version && memo.blocks_everyone) return Next::kQueue;
      visit.all_users_blocked = true;
    }
    Next next = Next::kApplication;
    const auto ends_turn = [&](const AppRank& rank) {
      const Application& app = state_.apps[rank.app];
      prefetch(app.id, app.usage[kDefaultPartition].reserved);
      if (at_limit && check_queue_open(state_, key, lane_.partition, limit, app.usage[kDefaultPartition].reserved)) {
        return true;
      }
      open();
      next = visit_application(rank.app, headroom, visit);
      return next != Next::kApplication;
    };
    const LeafPartition& wanting = leaf.partitions[lane_.demand()];
    if (plain_) {
      std::ranges::any_of(sorted_applications(key), ends_turn);
    } else if (leaf.crowded && !at_limit && !lane_.borrowing && !wanting.lines.empty()) {
      wanting.lines.any_within(load_bound(state_, visit.base_user_limit), ends_turn);
    } else {
      std::ranges::any_of(at_limit ? leaf.active : wanting.demand, ends_turn);
    }
    visit.met_barrier = next == Next::kBarrier;
    if (visit.met_barrier) withheld = headroom;
    return next == Next::kDone ? Next::kDone : Next::kQueue;
  }

  Next visit_application(AppKey key, const Resource& headroom, Proposal::Visit& visit) {
    const Application& app = state_.apps[key];
    const Member& member = state_.members[app.member];
    prefetch(member);
    if (!app.requests.empty()) prefetch(*app.requests.begin());
    const Resource user_limit = weighted_user_limit(state_, visit.base_user_limit, member);
    if (check_user_limit(state_, app, lane_.partition, user_limit)) return Next::kApplication;
    visit.all_users_blocked = false;
    if (app.usage[lane_.demand()].pending_containers == 0 || kept_apart(state_, app, lane_.partition))
      return Next::kApplication;

    const Resource& used = member.charged[lane_.partition];
    const Allowance allowance{headroom, state_.compare(used, user_limit) > 0 ? used - user_limit : Resource()};
    for (const auto& [request_key, request] : app.requests) {
      const Next next = app.quotas.accounts.empty() ? visit_request(key, request_key, request, allowance)
                                                    : visit_under_quotas(key, request_key, request, allowance);
      if (next == Next::kDone && overdraws(app, user_limit)) {
        proposal_.rejected = !offer_.search;
        if (proposal_.rejected) return Next::kDone;
        // Between heartbeats nothing would ever change the answer, so the others get their turn.
        proposal_.grant.reset();
        ++one_offs_;
        return Next::kApplication;
      }
      if (next != Next::kRequest) return next;
    }
    return Next::kApplication;
  }

  /// A request over its quota is passed by before it can become a barrier, unless it could trade a reservation.
  Next visit_under_quotas(AppKey app_key, const RequestKey& key, const Request& request, Allowance allowance) {
    const Application& app = state_.apps[app_key];
    if (check_quotas(state_, app, request.anywhere.size)) {
      if (request.reserved.empty()) return Next::kRequest;
      ++one_offs_;
      allowance.user_excess = max_each(allowance.user_excess, request.anywhere.size);
    }
    const Next next = visit_request(app_key, key, request, allowance);
    if (next != Next::kDone || !check_quotas(state_, app, proposal_.grant->size - traded_size())) return next;
    proposal_.grant.reset();
    ++one_offs_;
    return Next::kRequest;
  }

  /// Hadoop makes these checks for every request of the application, also for those that want another partition.
  Next visit_request(AppKey app_key, const RequestKey& key, const Request& request, const Allowance& allowance) {
    const Application& app = state_.apps[app_key];
    const SchedulerSpec& spec = state_.spec();
    const Resource& size = request.anywhere.size;
    if (lane_.borrowing && app.awaits_master && !spec.masters_may_borrow) return Next::kApplication;
    if (!spec.reservations_continue_looking && check_reservation_count(state_, app, request, size))
      return Next::kRequest;
    const Resource could_give_up =
        spec.reservations_continue_looking ? app.usage[lane_.partition].reserved : Resource();
    if (!state_.calculator().fits(size, allowance.headroom + could_give_up)) return Next::kBarrier;

    const bool unlabelled = request.partition == kDefaultPartition;
    proposal_.counts.push_back({app_key, key, false, unlabelled});
    proposal_.waits_for_offers |= lane_.borrowing || !request.places.empty();
    // Borrowing reads the counts that a replay holds back. Lanes that borrow come last.
    if (state_.lanes.back().borrowing) ++one_offs_;
    if (lane_.borrowing && check_borrowing_wait(state_, unlabelled ? request.unlabelled_offers + 1 : 0)) {
      return Next::kApplication;
    }
    if (request.partition != lane_.demand()) return Next::kRequest;
    const Next next = try_nodes(app_key, key, request, allowance);
    if (next != Next::kDone) note_refused(app, key, request, allowance);
    return next;
  }

  void note_refused(const Application& app, const RequestKey& key, const Request& request, const Allowance& allowance) {
    if (key.grows || !request.places.empty() || !request.anywhere.relax || !app.blacklist.empty() ||
        !app.master_blacklist.empty()) {
      ++one_offs_;
      return;
    }
    // For the heartbeats that replay it, even if this is none.
    proposal_.counts.back().offer = true;
    proposal_.counts.back().takes = nodes_taken(state_, app, request, allowance);
  }

  Next try_nodes(AppKey app_key, const RequestKey& key, const Request& request, const Allowance& allowance) {
    const Application& app = state_.apps[app_key];
    if (const NodeKey node = offer_.search ? search_node(app, key, request) : NodeKey()) {
      // The choice has already waited for locality.
      auto grant = fit_on_node(state_, {app_key, key, request, node, std::numeric_limits<int64_t>::max(), &allowance});
      if (grant && !grant->reserves) return accept(std::move(*grant));
    }
    if (!offer_.node) return request.anywhere.relax ? Next::kApplication : Next::kRequest;
    return try_heartbeat_node({app_key, key, request, offer_.node, request.offers + 1, &allowance});
  }

  NodeKey search_node(const Application& app, const RequestKey& key, const Request& request) const {
    if (!key.grows) return choose_node(state_, app, request, lane_.partition);
    const NodeKey own = state_.containers[key.container].node;
    return state_.node_indexes[lane_.partition].contains(own) ? own : NodeKey();
  }

  /// Only a strict request lets later ones have a node that it does not take; and only it does not count the offer.
  Next try_heartbeat_node(const Candidate& candidate) {
    if (check_blacklist(state_.apps[candidate.app], state_.nodes[candidate.node])) return Next::kApplication;
    auto grant = fit_on_node(state_, candidate);
    const auto* wait = grant ? nullptr : std::get_if<blocker::LocalityWait>(&grant.error());
    if (wait != nullptr && wait->strict) return Next::kRequest;
    proposal_.counts.back().offer = true;
    return grant ? accept(std::move(*grant)) : Next::kApplication;
  }

  Next accept(Grant grant) {
    proposal_.grant = std::move(grant);
    return Next::kDone;
  }

  Resource traded_size() const {
    const NodeKey traded = proposal_.grant->traded;
    return traded ? state_.nodes[traded].reservation->size : Resource();
  }

  /// The last check of a grant, with what it frees taken off.
  bool overdraws(const Application& app, const Resource& user_limit) const {
    const Grant& grant = *proposal_.grant;
    Resource freed = traded_size();
    for (const ContainerKey victim : grant.victims) freed += state_.containers[victim].size;
    return state_.compare(state_.members[app.member].charged[lane_.partition] - freed, user_limit) > 0 ||
           check_maximums(state_, app.queue, lane_, grant.size - freed);
  }

  std::vector<QueueRank> sorted_children(QueueKey parent) const {
    std::vector<QueueRank> ranks;
    for (const QueueKey child : state_.tree[parent].children)
      ranks.push_back(queue_rank(state_, child, lane_.partition));
    std::sort(ranks.begin(), ranks.end());
    return ranks;
  }

  std::vector<AppRank> sorted_applications(QueueKey leaf) const {
    std::vector<AppRank> ranks;
    for (const auto& [id, app] : state_.leaf(leaf).applications) {
      if (state_.apps[app].stage == Stage::kActive) ranks.push_back(*stage_rank(state_, app));
    }
    std::sort(ranks.begin(), ranks.end());
    return ranks;
  }

  const State& state_;
  const bool plain_;
  Proposal& proposal_;
  const Offer offer_;
  const Lane lane_;
  const bool takes_shortcuts_ = !plain_ && !lane_.borrowing && !state_.may_have_killable();
  const KeyedVector<QueueKey, Replay>& replays_ = state_.replays[lane_.partition];
  /// Counts the answers that depend on more than a `Replay` knows of: a node's place, a dropped grant, or a count.
  int one_offs_ = 0;
};

}  // namespace

void propose(const State& state, const Offer& offer, Walk walk, Proposal& proposal) {
  proposal.reset(offer);
  Walker(state, walk, proposal).run();
}

}  // namespace bobbin::scheduler

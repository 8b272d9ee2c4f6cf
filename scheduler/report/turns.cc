#include "scheduler/report/turns.h"

#include "scheduler/allocation/locality.h"
#include "scheduler/allocation/propose.h"
#include "scheduler/limits/queue_limit.h"
#include "scheduler/limits/user_limit.h"
#include "scheduler/quotas/quota_rules.h"

namespace bobbin::scheduler {
namespace {

class TurnFinder {
 public:
  TurnFinder(const State& state, const Stall& stall, NodeSurveys& surveys)
      : state_(state), stall_(stall), lane_(stall.lane), app_(state.apps[stall.app]), surveys_(surveys) {}

  Turn run() const {
    if (const auto own = first_in_the_way(stall_.app, leaf_headroom(app_.queue)); own && *own < stall_.request) {
      return {Turn::Kind::kOwnRequest, {stall_.app, *own}};
    }
    if (const auto barrier = barrier_in(app_.queue);
        barrier && state_.apps[barrier->app].demand_entries[lane_.demand()] < app_.demand_entries[lane_.demand()]) {
      return behind(*barrier);
    }
    if (state_.nodes[stall_.node].silent) return {Turn::Kind::kSilentNodes};
    const NodeSurveys::NextOffer& offer = next_offer();
    if (offer.taker && offer.taker->app == stall_.app && offer.taker->request == stall_.request) return {};
    if (offer.taker) return {offer.rejected ? Turn::Kind::kWasted : Turn::Kind::kOtherFirst, *offer.taker};
    for (const QueueKey leaf : offer.visited) {
      if (leaf == app_.queue) break;
      const auto barrier = barrier_in(leaf);
      if (barrier && state_.calculator().any_positive(leaf_headroom(leaf))) return behind(*barrier);
    }
    return {Turn::Kind::kLater};
  }

 private:
  Turn behind(const AppRequest& barrier) const {
    return {Turn::Kind::kBarrier, barrier, max_each(leaf_headroom(state_.apps[barrier.app].queue), {})};
  }

  Resource leaf_headroom(QueueKey leaf) const {
    const Resource passed = limit_passed_to(state_, leaf, lane_.partition, state_.partitions[lane_.demand()].total);
    return queue_limit(state_, leaf, lane_, passed) - state_.usage(leaf, lane_.partition).used;
  }

  bool exceeds_headroom(const Application& app, const Request& request, const Resource& headroom) const {
    const bool trades = state_.spec().reservations_continue_looking;
    return !state_.calculator().fits(request.anywhere.size,
                                     headroom + (trades ? app.usage[lane_.partition].reserved : Resource()));
  }

  /// The request at which an offer stops going through the application's, whether or not it is taken.
  std::optional<RequestKey> first_in_the_way(AppKey key, const Resource& headroom) const {
    const Application& app = state_.apps[key];
    for (const auto& [request_key, request] : app.requests) {
      if (request.reserved.empty() && check_quotas(state_, app, request.anywhere.size)) continue;
      if (exceeds_headroom(app, request, headroom) || (request.partition == lane_.demand() && request.anywhere.relax)) {
        return request_key;
      }
    }
    return std::nullopt;
  }

  /// The first request that ends the leaf's turn.
  std::optional<AppRequest> barrier_in(QueueKey leaf) const {
    const auto [known, is_new] = surveys_.barriers.try_emplace({leaf, lane_.key()});
    if (!is_new) return known->second;
    const Resource headroom = leaf_headroom(leaf);
    for (const AppRank& rank : state_.leaf(leaf).partitions[lane_.demand()].demand) {
      const Application& app = state_.apps[rank.app];
      const Resource limit = user_limit(state_, leaf, lane_, state_.members[app.member]);
      if (check_user_limit(state_, app, lane_.partition, limit) || kept_apart(state_, app, lane_.partition)) continue;
      const std::optional<RequestKey> first = first_in_the_way(rank.app, headroom);
      if (first && exceeds_headroom(app, app.requests.at(*first), headroom)) {
        return known->second = AppRequest{rank.app, *first};
      }
    }
    return std::nullopt;
  }

  const NodeSurveys::NextOffer& next_offer() const {
    const auto [known, is_new] = surveys_.offers.try_emplace({stall_.node, lane_.key()});
    NodeSurveys::NextOffer& offer = known->second;
    if (!is_new) return offer;
    Proposal proposal;
    propose(state_, {.lane = lane_, .node = stall_.node, .search = state_.spec().chooses_nodes(), .may_replay = false},
            Walk::kIndexed, proposal);
    if (proposal.grant) offer.taker = AppRequest{proposal.grant->app, proposal.grant->request};
    offer.rejected = proposal.rejected;
    offer.visited.reserve(proposal.visits.size());
    for (const Proposal::Visit& visit : proposal.visits) offer.visited.push_back(visit.leaf);
    return offer;
  }

  const State& state_;
  const Stall& stall_;
  const Lane lane_;
  const Application& app_;
  NodeSurveys& surveys_;
};

}  // namespace

Turn find_turn(const State& state, const Stall& stall, NodeSurveys& surveys) {
  return TurnFinder(state, stall, surveys).run();
}

}  // namespace bobbin::scheduler

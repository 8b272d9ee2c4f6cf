#pragma once

#include "scheduler/allocation/proposal.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// Makes offers and commits the answers, round after round.
class Placer {
 public:
  /// `proposal` is working space.
  Placer(State& state, Walk walk, Proposal& proposal, Time now)
      : state_(state), walk_(walk), proposal_(proposal), now_(now) {}

  void heartbeat(NodeKey node);
  void place_now();

 private:
  void offer_reserved(NodeKey node);
  void offer_up_to_limits(NodeKey node);
  void offer_and_search(NodeKey node);
  bool propose_for_node(NodeKey node, bool search);
  bool propose_in_lane(const Offer& offer);
  bool place_one(Lane lane);
  bool drop_if_silent(NodeKey node);

  State& state_;
  const Walk walk_;
  Proposal& proposal_;
  const Time now_;
};

}  // namespace bobbin::scheduler

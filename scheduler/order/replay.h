#pragma once

#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// Hands a leaf's replayed offers to its requests, and forgets the replay. Call it before anything in the leaf changes.
inline void end_replay(State& state, QueueKey leaf) {
  Replay& replay = state.edit_leaf(leaf).replay;
  if (!replay.lane) return;
  for (const OfferCount& count : replay.counts)
    count.apply_to(state.apps[count.app].request(count.request), replay.times);
  replay.lane = {};
}

}  // namespace bobbin::scheduler

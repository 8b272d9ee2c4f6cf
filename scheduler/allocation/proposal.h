#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scheduler/model/keys.h"
#include "scheduler/model/resource.h"
#include "scheduler/order/ranks.h"
#include "scheduler/state/request.h"

namespace bobbin::scheduler {

/// How offers go through the queues. Both decide the same.
enum class Walk : uint8_t {
  /// Over rankings that are kept up to date, leaving out whatever an offer cannot change.
  kIndexed,
  /// Sorting and visiting everything on each offer: the oracle that the other is tested against.
  kPlain,
};

/// Room for one container, offered to the queues.
struct Offer {
  Lane lane;
  /// The node whose heartbeat this is, if it is one. Only that node counts as a missed offer or can be reserved.
  NodeKey node;
  /// Whether a request may take any node of the partition.
  bool search = false;
  /// Whether a queue may be passed by its `Replay`, which leaves its leaves out of `Proposal::visits`.
  bool may_replay = true;
};

/// One container or reservation.
struct Grant {
  AppKey app;
  RequestKey request;
  NodeKey node;
  Resource size;
  Locality locality = Locality::kAny;
  /// The node has too little room, and is reserved instead.
  bool reserves = false;
  /// A node whose reservation the request gives up for this one.
  NodeKey traded;
  /// Killable containers that make room for it.
  std::vector<ContainerKey> victims;
};

/// The answer to an offer, and the marks that the offer leaves on its way. Later decisions depend on those marks.
struct Proposal {
  /// A leaf that was reached with demand.
  struct Visit {
    QueueKey leaf;
    /// Whether it was open, and so took in the two limits below.
    bool opened = false;
    bool all_users_blocked = false;
    /// Whether a request was too large for its headroom.
    bool met_barrier = false;
    Resource remembered_limit;
    Resource base_user_limit;
  };
  /// A queue that was passed by its `Replay`, and what its parent had left then.
  struct Passed {
    QueueKey queue;
    Resource left;
  };
  /// A queue whose visit can be replayed.
  struct Refusal {
    QueueKey queue;
    /// A leaf's place in `visits`, and its stretch of `counts`.
    uint32_t visit = 0;
    uint32_t first_count = 0;
    uint32_t end_count = 0;
    Resource left;
    Resource withheld;
  };

  Offer offer;
  std::vector<Visit> visits;
  std::vector<OfferCount> counts;
  /// The queues that were visited although they had a `Replay`. Parents come before their children.
  std::vector<QueueKey> revisited;
  std::vector<Passed> passed;
  /// Children come before their parents.
  std::vector<Refusal> refusals;
  std::optional<Grant> grant;
  /// The grant failed the last check against the maximums. It is not made, but uses up the offer.
  bool rejected = false;
  /// Whether the answer could differ with higher counts.
  bool waits_for_offers = false;

  void reset(const Offer& next) {
    offer = next;
    visits.clear();
    counts.clear();
    revisited.clear();
    passed.clear();
    refusals.clear();
    grant.reset();
    rejected = false;
    waits_for_offers = false;
  }
};

}  // namespace bobbin::scheduler

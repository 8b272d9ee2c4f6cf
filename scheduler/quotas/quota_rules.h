#pragma once

#include <map>
#include <optional>

#include "scheduler/model/blocker.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// Whether every quota of the application has room for `size` more, in every listed type whatever the calculator, and
/// a place for it among the running.
std::optional<Blocker> check_quotas(const State& state, const Application& app, const Resource& size);

/// The quota that refuses the application's first request, if quotas refuse all that it wants. A request that holds a
/// reservation is not refused.
std::optional<Blocker> check_quota_wait(const State& state, const Application& app);

/// Whether the quotas that the application would newly come under in `target` have room for all that it holds.
std::optional<Blocker> check_quotas_for_move(const State& state, const Application& app, QueueKey target);

/// `headroom`, held to what the application's quotas leave.
Resource within_quotas(const State& state, const Application& app, const Resource& headroom);

/// Deals out the room in quotas to one application after another, for preemption, which must free nothing that a quota
/// would refuse.
class QuotaBudget {
 public:
  explicit QuotaBudget(const State& state) : state_(state) {}

  /// The part of the application's pending usage in the partition that still fits.
  Resource take_pending(const Application& app, PartitionKey partition);

 private:
  struct Spent {
    Resource resources;
    int32_t applications = 0;
  };

  const State& state_;
  std::map<QuotaKey, Spent> spent_;
};

}  // namespace bobbin::scheduler

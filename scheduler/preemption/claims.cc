#include "scheduler/preemption/claims.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>

#include "scheduler/limits/user_limit.h"
#include "scheduler/quotas/quota_rules.h"

namespace bobbin::scheduler::preemption {
namespace {

// Masters are never taken within a queue, so the amounts here leave them out.

struct UserClaim {
  Resource held;
  Resource limit;
  Resource deserved;
  /// To earlier grounds in this round.
  Resource lost;
  /// It has been charged what it holds above its limit.
  bool excess_charged = false;
  ApplicationId oldest_app;
};

struct AppClaim {
  AppKey key;
  const Application* app = nullptr;
  UserClaim* user = nullptr;
  Resource held;
  Resource lost;
  Resource deserved;
  /// What it deserves and does not hold.
  Resource shortfall;
  /// The most that it may be made to give up, and how much of that others have claimed.
  Resource surplus;
  Resource owed;
};

/// Hadoop lets custom types go below zero here.
Resource floor_memory_and_vcores(Resource size) {
  for (const std::size_t type : {kMemory, kVcores}) size[type] = std::max<int64_t>(size[type], 0);
  return size;
}

class Claims {
 public:
  Claims(const Round& round, const Standing& leaf, PartitionKey partition)
      : round_(round),
        state_(round.state),
        spec_(state_.spec().preemption.intra_queue),
        leaf_(leaf),
        partition_(partition),
        base_limit_(base_user_limit_among_all(state_, leaf.queue, partition)) {}

  LeafDebts weigh() {
    for (const AppRank& entry : state_.leaf(leaf_.queue).waiting) enrol(entry.app);
    for (const AppRank& entry : state_.leaf(leaf_.queue).active) enrol(entry.app);
    sort_best_first();
    deal_out();
    match(find_surpluses());
    for (const AppClaim& claim : std::views::reverse(apps_)) {
      if (!claim.owed.is_zero()) debts_.debtors.push_back({claim.key, claim.owed});
    }
    return std::move(debts_);
  }

 private:
  bool limits_first() const { return spec_.order == PreemptionSpec::IntraQueueOrder::kUserLimitFirst; }
  bool exceeds(const Resource& left, const Resource& right) const { return state_.compare(left, right) > 0; }

  void enrol(AppKey key) {
    const Application& app = state_.apps[key];
    const auto [entry, added] = users_.try_emplace(app.member);
    UserClaim& user = entry->second;
    if (added) {
      const Member& member = state_.members[app.member];
      const Usage& usage = member.usage[partition_];
      const Resource limit = weighted_user_limit(state_, base_limit_, member);
      debts_.user_limits[app.member] = limit;
      user = {.held = usage.used - usage.masters, .limit = limit - usage.masters, .oldest_app = app.id};
    }
    user.oldest_app = std::min(user.oldest_app, app.id);
    const Usage& usage = app.usage[partition_];
    // A user's reservations count as held, but an application's do not.
    apps_.push_back({key, &app, &user, usage.allocated() - (app.awaits_master ? Resource() : usage.masters)});
  }

  /// By priority and age; but in a fair leaf that puts limits first, the user who holds least and then fair order.
  void sort_best_first() {
    if (state_.tree[leaf_.queue].app_order != AppOrder::kFair || !limits_first()) {
      std::ranges::sort(apps_, {},
                        [](const AppClaim& claim) { return std::pair(-int64_t{claim.app->priority}, claim.app->id); });
      return;
    }
    // They were enrolled in fair order.
    std::ranges::stable_sort(apps_, [&](const AppClaim& left, const AppClaim& right) {
      const int order = state_.compare(left.user->held, right.user->held);
      return order != 0 ? order < 0 : left.user->oldest_app < right.user->oldest_app;
    });
  }

  void deal_out() {
    std::map<AppKey, Resource> lost;
    for (const Loss& loss : round_.losses(leaf_.queue)) {
      if (loss.requested_partition == partition_) lost[loss.app] += loss.size;
    }
    QuotaBudget quotas(state_);
    Resource left = leaf_.used - leaf_.owed - state_.usage(leaf_.queue, partition_).masters;
    for (AppClaim& claim : apps_) {
      if (!exceeds(left, {}) || (spec_.conservative_drf && !state_.calculator().all_positive(left))) return;
      UserClaim& user = *claim.user;
      claim.lost = lost[claim.key];
      user.lost += claim.lost;
      if (!exceeds(user.limit, user.deserved)) continue;

      const Resource kept = claim.held - claim.lost;
      const Resource wanted = kept + quotas.take_pending(*claim.app, partition_);
      claim.deserved = state_.lesser(left, state_.lesser(wanted, user.limit - user.deserved));
      user.deserved += claim.deserved;
      if (exceeds(claim.deserved, kept)) claim.shortfall = claim.deserved - kept;
      left = floor_memory_and_vcores(left - claim.deserved);
    }
  }

  /// Returns those that have one, weakest claim first. Together they stay within the limits for one round.
  std::vector<AppClaim*> find_surpluses() {
    const Resource most = scale_down(leaf_.guarantee, spec_.max_allowable_limit);
    Resource allowed = state_.lesser(exceeds(most, leaf_.owed) ? most - leaf_.owed : Resource(), round_.budget);
    std::vector<AppClaim*> givers;
    for (AppClaim& claim : std::views::reverse(apps_)) {
      if (!exceeds(allowed, {})) break;
      if (!exceeds(claim.app->usage[partition_].allocated(), {})) continue;
      Resource surplus = claim.held - claim.deserved - claim.lost;
      // Stopping one container short keeps two users from taking it from each other for ever.
      if (limits_first()) surplus -= state_.tree[leaf_.queue].minimum_allocation;
      claim.surplus = state_.lesser(state_.greater(floor_memory_and_vcores(surplus), {}), allowed);
      allowed = floor_memory_and_vcores(allowed - claim.surplus);
      if (exceeds(claim.surplus, {})) givers.push_back(&claim);
    }
    return givers;
  }

  void match(std::vector<AppClaim*> givers) {
    // Once a claimant has had all that it could get, nothing is left for another of its user and priority.
    std::set<std::pair<MemberKey, int32_t>> exhausted;
    for (AppClaim& claimant : apps_) {
      const std::pair kind{claimant.app->member, claimant.app->priority};
      if (!exceeds(claimant.shortfall, {}) || exhausted.contains(kind)) continue;
      for (AppClaim* giver : givers) {
        if (claimant.shortfall.is_zero()) break;
        const Resource available = available_to(claimant, *giver);
        if (!exceeds(available, {})) continue;
        const Resource given = state_.lesser(claimant.shortfall, available);
        claimant.shortfall -= given;
        giver->owed += given;
      }
      if (!claimant.shortfall.is_zero()) exhausted.insert(kind);
      std::erase_if(givers, [&](const AppClaim* giver) { return giver->owed == giver->surplus; });
    }
  }

  Resource available_to(const AppClaim& claimant, const AppClaim& giver) {
    if (!exceeds(giver.surplus, giver.owed)) return {};
    const Resource unclaimed = giver.surplus - giver.owed;
    UserClaim& user = *giver.user;
    if (claimant.user == &user) return giver.app->priority < claimant.app->priority ? unclaimed : Resource();
    if (!exceeds(user.held, user.limit)) return limits_first() ? Resource() : unclaimed;
    if (giver.app->priority != claimant.app->priority) return unclaimed;

    // At equal priority another user's claim reaches only to what is above the limit.
    const Resource excess = user.excess_charged ? Resource() : user.held - user.lost - user.limit;
    if (!exceeds(unclaimed, excess)) return unclaimed;
    user.excess_charged = true;
    return excess;
  }

  const Round& round_;
  const State& state_;
  const PreemptionSpec::IntraQueue& spec_;
  const Standing& leaf_;
  PartitionKey partition_;
  Resource base_limit_;
  std::map<MemberKey, UserClaim> users_;
  std::vector<AppClaim> apps_;
  LeafDebts debts_;
};

}  // namespace

LeafDebts weigh_claims(const Round& round, const Standing& leaf, PartitionKey partition) {
  return Claims(round, leaf, partition).weigh();
}

}  // namespace bobbin::scheduler::preemption

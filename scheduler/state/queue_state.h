#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "scheduler/model/ids.h"
#include "scheduler/model/slots.h"
#include "scheduler/order/ranking.h"
#include "scheduler/order/ranks.h"
#include "scheduler/order/user_lines.h"
#include "scheduler/state/application.h"
#include "scheduler/state/usage.h"

namespace bobbin::scheduler {

/// One user's account in one leaf.
struct Member {
  UserKey user;
  float weight = 1;
  /// Its applications here, in any stage.
  int32_t applications = 0;
  int32_t waiting_apps = 0;
  int32_t active_apps = 0;
  int32_t asking_apps = 0;
  /// Whether the leaf's capacity is divided by it when the user limit is computed.
  bool active = false;

  KeyedVector<PartitionKey, Usage> usage;
  /// What the user limit takes it to use. Less than its `usage` after `forget_idle_member`.
  KeyedVector<PartitionKey, Resource> charged;
  /// `charged`, as a fraction of each partition's total.
  KeyedVector<PartitionKey, float> used_share;
};

/// A leaf's user limit in one lane, before users' weights.
struct UserLimitMemo {
  /// Good while this equals `LeafState::users_version`.
  uint64_t version = 0;
  Resource limit;
  /// Every user with demand was over it, so no application needs to be looked at.
  bool blocks_everyone = false;
};

struct LeafPartition {
  /// Active applications with demand here.
  Ranking<AppRank> demand;
  /// The sum of the active members' `charged`, and `forgotten_use`.
  Resource used_by_active_users;
  Resource forgotten_use;
  /// The sum of the members' `used_share`. It is kept by adding each change, and the rounding errors that this gathers
  /// are Hadoop's: they move the user limit.
  float used_share = 0;
  /// `demand` again, from when it is long until it is empty.
  UserLines lines;
  /// As of the last time that masters were activated.
  Resource master_limit;
};

/// Masters that the limits treat alike.
struct MasterKind {
  PartitionKey partition;
  Resource size;
  MemberKey member;

  auto operator<=>(const MasterKind&) const = default;
};

inline MasterKind master_kind(const Application& app) { return {app.master_partition, app.master_size, app.member}; }

/// Here and in `QueueRuntime`, what an offer reads comes first: see state/prefetch.h.
struct LeafState {
  /// Changes whenever the user limit may have.
  uint64_t users_version = 1;
  int32_t asking_users = 0;
  int32_t active_users = 0;
  double active_weight = 0;
  /// Users whose applications all wait for the master limit: now, and when a user limit was last computed.
  int32_t waiting_users = 0;
  int32_t noted_waiting_users = 0;
  /// Whether any partition has ever had `lines`.
  bool crowded = false;
  /// The applications with a `settled_fair_share`.
  std::vector<AppKey> unsettled;
  /// The limit that its parent last passed down, in whichever partition. It feeds the master limit and the headroom.
  /// Read it with `remembered_limit`, because a replay may hold a later one.
  Resource stored_limit;
  /// The number of the offer that brought it.
  uint64_t stored_at = 0;
  KeyedVector<LaneKey, UserLimitMemo> user_limits;
  KeyedVector<PartitionKey, LeafPartition> partitions;

  Ranking<AppRank> active;
  Ranking<AppRank> waiting;
  /// How many of `waiting` are of each kind.
  std::map<MasterKind, int32_t> waiting_kinds;
  Ranking<AppRank> held;
  std::map<ApplicationId, AppKey> applications;
  std::map<UserKey, MemberKey> members;
};

struct QueueLane {
  /// The children that an offer could change anything for.
  Ranking<QueueRank> children;
  /// This queue's entry in its parent's ranking.
  std::optional<QueueRank> entry;
};

/// The running side of a queue. Counts cover the whole subtree.
struct QueueRuntime {
  /// Copied from the tree, so that booking does not touch the queue's settings.
  QueueKey parent;
  /// Among its siblings, in the order of the configuration.
  uint32_t position = 0;
  /// In how many partitions it has an active `Replay`.
  uint32_t replays = 0;
  KeyedVector<PartitionKey, Usage> usage;
  KeyedVector<LaneKey, QueueLane> lanes;
  /// Among its siblings, by configured absolute guarantee, largest first.
  KeyedVector<PartitionKey, uint32_t> guarantee_order;
  /// Unused for a parent.
  LeafState leaf;

  /// The partitions that anything was ever booked in.
  std::vector<PartitionKey> booked;
  KeyedVector<PartitionKey, Resource> killable;
  int32_t applications = 0;
  /// Attempts that are waiting or active.
  int32_t runnable_apps = 0;
};

}  // namespace bobbin::scheduler

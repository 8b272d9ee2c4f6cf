#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/allocation/proposal.h"
#include "scheduler/applications/submission.h"
#include "scheduler/cluster/monitors.h"
#include "scheduler/cluster/queue_changes.h"
#include "scheduler/events.h"
#include "scheduler/model/blocker.h"
#include "scheduler/model/ids.h"
#include "scheduler/model/problem.h"
#include "scheduler/model/result.h"
#include "scheduler/model/time.h"
#include "scheduler/placement/placement.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// The capacity scheduler, as a pure state machine: time comes in as an argument, and what it decides goes out through
/// `events`. A copy is independent of the original. One thread at a time may use it, also to read.
///
/// Callers check rights and validate requests first. Every key that they pass must be live.
class Scheduler {
 public:
  /// `epoch` goes into container numbers.
  static Result<Scheduler, Problems> start(std::shared_ptr<const SchedulerSpec> spec, Time now, int64_t epoch = 0);
  /// All or nothing. Returns the tree that it has replaced.
  Result<QueueTree, Problems> reload(std::shared_ptr<const SchedulerSpec> spec);
  void set_walk(Walk walk) { walk_ = walk; }

  /// What was decided since the caller last cleared this, in order.
  Events& events() { return state_.events; }

  // Reading. scheduler/report has more.

  const State& state() const { return current(); }
  const SchedulerSpec& spec() const { return state_.spec(); }
  const QueueTree& tree() const { return current().tree; }
  const Partitions& partitions() const { return state_.partitions; }
  const Node& node(NodeKey key) const { return state_.nodes[key]; }
  const Application& application(AppKey key) const { return state_.apps[key]; }
  const Container& container(ContainerKey key) const { return state_.containers[key]; }
  /// The largest container in `queue`, or in the cluster if that is empty or no leaf. Once the scheduling wait is over,
  /// it is no more than the largest node.
  Resource maximum_allocation(QueueKey queue, Time now) const;
  /// Recounts the ledger from the containers and requests. Returns what does not add up.
  std::vector<std::string> audit() const;

  // Labels and nodes. Which label a host is meant to have is the caller's to remember.

  PartitionKey add_label(std::string_view name, bool exclusive);
  /// No node may have it any more.
  void remove_label(PartitionKey partition);
  /// A node is here only while it is healthy.
  NodeKey add_node(const NodeId& id, std::string_view rack, const Resource& total, PartitionKey partition, Time now);
  /// Frees all room on it, and gives `kEndedWithNode` for each container that was still held.
  void remove_node(NodeKey key);
  /// With a time-out, containers that no longer fit are warned now and preempted then.
  void resize_node(NodeKey key, const Resource& total, std::optional<Duration> overcommit_timeout, Time now);
  /// Also when the label stays the same, the node loses its reservation.
  void relabel_node(NodeKey key, PartitionKey partition);
  /// A closed node gets nothing new, as while it is being decommissioned.
  void close_node(NodeKey key, bool closed);

  // Applications.

  /// Finds the leaf for a submission, and creates it if it may be. An error is for the application's diagnostics.
  Result<QueueKey> open_queue(const Placement& placement);
  /// Fails if the queue is stopped or full, or the cluster is. An error is for the application's diagnostics.
  Result<AppKey> add_application(const Submission& submission);
  /// Unless it is unmanaged, follow with `ask` for its master: the first container granted is the master's.
  /// `inherits` hands on the previous attempt's blacklist.
  void add_attempt(AppKey key, int32_t number, bool inherits);
  /// Drops its requests, and gives `kEndedWithAttempt` for its containers. `keep_running` spares the launched ones,
  /// but for the master's.
  void remove_attempt(AppKey key, bool keep_running);
  /// Removes its attempt too, if it has one, and whatever was kept.
  void remove_application(AppKey key);
  /// Fails if `target` is no leaf, is stopped or full, may not use a label that the application has asked for, or has a
  /// quota that what the application holds would overrun.
  Result<void> move_application(AppKey key, QueueKey target);
  void set_priority(AppKey key, int32_t priority);

  // After a restart. What ran before is taken back, whatever the limits now say.

  /// A leaf that is stopped drains.
  AppKey restore_application(const Submission& submission);
  /// In place of `add_attempt`, for one that has its master.
  void resume_attempt(AppKey key, int32_t number);
  ContainerKey restore_container(const Container& container);

  // What masters do. All need an attempt.

  /// Fails, and changes nothing, past `kMaxRequestEntries`.
  Result<void> ask(AppKey key, std::span<const Ask> asks);
  /// Hosts and racks. While the application awaits its master, this is the list for placing that.
  void update_blacklist(AppKey key, std::span<const std::string> additions, std::span<const std::string> removals);
  /// A hint that `ask` and `headroom` are about to be called.
  void prefetch_accounts(AppKey key) const;
  /// What the application could still get, summed over the partitions that it has asked for.
  Resource headroom(AppKey key);

  // Containers. A key stays good, whatever happens to its container, until `forget_container`.

  /// The master has been told of it. Before that, a container that ends is asked for again.
  void mark_acquired(ContainerKey key) { state_.containers[key].acquired = true; }
  /// Its node has reported it running. From then on its room is free only once the node reports its end.
  void mark_launched(ContainerKey key) { state_.containers[key].launched = true; }
  /// A hint that it is about to be released.
  void prefetch_release(ContainerKey key) const;
  /// The application stops holding it, if it still does: released, expired or killed.
  void release_container(ContainerKey key);
  /// It has exited: `release_container`, and its room is free. Harmless if both were so already.
  void finish_container(ContainerKey key);
  /// `finish_container`, and the key is given up.
  void forget_container(ContainerKey key);
  /// Asks for the room on its node that a held container lacks of `size`, in place of any earlier such request.
  void grow_container(ContainerKey key, const Resource& size);
  /// Takes effect at once, and withdraws any request to grow. `size` must fit in the present size.
  void shrink_container(ContainerKey key, const Resource& size);

  // Placing.

  /// Offers the node. Report its launched and finished containers first.
  void heartbeat(NodeKey key, Time now);
  /// If scheduling is asynchronous, grants all that can be granted without a heartbeat. Call it after anything that
  /// adds demand or room; it costs next to nothing when there is nothing to do.
  void place_now(Time now);

  // Preemption and the upkeep of created queues.

  /// When `run_monitors` is next due. Empty while no monitor is on.
  std::optional<Time> next_deadline() const;
  void run_monitors(Time now);

 private:
  Scheduler(State state, Time now);

  /// The state, with capacities that follow the cluster's size. Only changes to nodes can do without.
  State& current() const {
    if (state_.capacities_are_stale) refresh_stale_capacities(state_);
    return state_;
  }
  /// The same, unless an offer would find nothing to do.
  State& current_for_offers() const;

  mutable State state_;
  Walk walk_ = Walk::kIndexed;
  /// Reused, so that offers allocate no memory.
  Proposal proposal_;
  Monitors monitors_;
};

}  // namespace bobbin::scheduler

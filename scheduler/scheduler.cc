#include "scheduler/scheduler.h"

#include <algorithm>
#include <utility>

#include "scheduler/allocation/placer.h"
#include "scheduler/applications/applications.h"
#include "scheduler/applications/requests.h"
#include "scheduler/containers/containers.h"
#include "scheduler/ledger/ledger.h"
#include "scheduler/limits/user_limit.h"
#include "scheduler/nodes/node_room.h"
#include "scheduler/nodes/nodes.h"
#include "scheduler/order/replay.h"
#include "scheduler/state/prefetch.h"

namespace bobbin::scheduler {

Scheduler::Scheduler(State state, Time now) : state_(std::move(state)), monitors_(now) { adopt_tree(state_); }

Result<Scheduler, Problems> Scheduler::start(std::shared_ptr<const SchedulerSpec> spec, Time now, int64_t epoch) {
  Partitions partitions;
  auto tree = QueueTree::build(std::move(spec), partitions);
  if (!tree) return tree.error();
  if (Problems problems = check_placement(tree->spec().placement, *tree); has_errors(problems)) return problems;
  return Scheduler({.partitions = std::move(partitions), .tree = std::move(*tree), .started = now, .epoch = epoch},
                   now);
}

State& Scheduler::current_for_offers() const {
  if (!state_.capacities_are_stale) return state_;
  const QueueRuntime& root = state_.queues[QueueTree::root()];
  const bool is_wanted = std::ranges::any_of(root.booked, [&](PartitionKey partition) {
    return root.usage[partition].pending_containers > 0 || root.usage[partition].reservations > 0;
  });
  return is_wanted || !state_.quotas.apps_to_review.empty() ? current() : state_;
}

Result<QueueTree, Problems> Scheduler::reload(std::shared_ptr<const SchedulerSpec> spec) {
  return reload_queues(current(), std::move(spec));
}

Resource Scheduler::maximum_allocation(QueueKey queue, Time now) const {
  Resource maximum = spec().maximum_allocation;
  if (queue && tree()[queue].is_leaf()) maximum = min_each(maximum, tree()[queue].maximum_allocation);
  const bool capped = now - state_.started > spec().scheduling_wait && state_.largest_node.memory_mb() > 0;
  return capped ? min_each(maximum, state_.largest_node) : maximum;
}

std::vector<std::string> Scheduler::audit() const { return scheduler::audit(current()); }

PartitionKey Scheduler::add_label(std::string_view name, bool exclusive) {
  const PartitionKey key = current().partitions.intern(name);
  state_.partitions.edit(key).exists = true;
  state_.partitions.edit(key).exclusive = exclusive;
  note_labels_changed(current());
  return key;
}

void Scheduler::remove_label(PartitionKey partition) {
  current().partitions.edit(partition) = {};
  note_labels_changed(current());
}

NodeKey Scheduler::add_node(const NodeId& id, std::string_view rack, const Resource& total, PartitionKey partition,
                            Time now) {
  return scheduler::add_node(state_, id, rack, total, partition, now);
}

void Scheduler::remove_node(NodeKey key) { scheduler::remove_node(state_, key); }

void Scheduler::resize_node(NodeKey key, const Resource& total, std::optional<Duration> overcommit_timeout, Time now) {
  scheduler::resize_node(state_, key, total, overcommit_timeout, now);
}

void Scheduler::relabel_node(NodeKey key, PartitionKey partition) { scheduler::relabel_node(state_, key, partition); }

void Scheduler::close_node(NodeKey key, bool closed) {
  state_.nodes[key].closed = closed;
  note_room(state_, key);
}

Result<QueueKey> Scheduler::open_queue(const Placement& placement) {
  return scheduler::open_queue(current(), placement);
}

Result<AppKey> Scheduler::add_application(const Submission& submission) {
  return scheduler::add_application(current(), submission);
}

void Scheduler::add_attempt(AppKey key, int32_t number, bool inherits) {
  scheduler::add_attempt(current(), key, number, inherits);
}

void Scheduler::remove_attempt(AppKey key, bool keep_running) {
  scheduler::remove_attempt(current(), key, keep_running);
}

void Scheduler::remove_application(AppKey key) { scheduler::remove_application(current(), key); }

Result<void> Scheduler::move_application(AppKey key, QueueKey target) {
  return scheduler::move_application(current(), key, target);
}

void Scheduler::set_priority(AppKey key, int32_t priority) { scheduler::set_priority(current(), key, priority); }

AppKey Scheduler::restore_application(const Submission& submission) {
  current().tree.resume_draining(submission.queue);
  return enter_application(current(), submission);
}

void Scheduler::resume_attempt(AppKey key, int32_t number) { scheduler::resume_attempt(current(), key, number); }

ContainerKey Scheduler::restore_container(const Container& container) {
  const ContainerKey key = add_container(current(), container);
  book(current(), container.app, state_.nodes[container.node].partition, container_usage(container.size, 1));
  return key;
}

Result<void> Scheduler::ask(AppKey key, std::span<const Ask> asks) { return apply_asks(current(), key, asks); }

void Scheduler::update_blacklist(AppKey key, std::span<const std::string> additions,
                                 std::span<const std::string> removals) {
  if (additions.empty() && removals.empty()) return;
  Application& app = state_.apps[key];
  end_replay(current(), app.queue);
  PlaceSet& blacklist = app.awaits_master ? app.master_blacklist : app.blacklist;
  blacklist.insert(additions.begin(), additions.end());
  for (const std::string& place : removals) blacklist.erase(place);
  ++state_.changes;
}

void Scheduler::prefetch_accounts(AppKey key) const {
  const Application& app = state_.apps[key];
  prefetch(app.id, app.containers);
  scheduler::prefetch_accounts(state_, app);
  if (!app.requests.empty()) prefetch(*app.requests.begin());
  if (!app.requested_partitions.empty()) prefetch(*app.requested_partitions.begin());
}

Resource Scheduler::headroom(AppKey key) { return scheduler::headroom(current(), key); }

void Scheduler::prefetch_release(ContainerKey key) const { scheduler::prefetch_release(state_, key); }

void Scheduler::release_container(ContainerKey key) { scheduler::release_container(current(), key); }

void Scheduler::finish_container(ContainerKey key) { scheduler::finish_container(current(), key); }

void Scheduler::forget_container(ContainerKey key) {
  finish_container(key);
  state_.containers.erase(key);
}

void Scheduler::grow_container(ContainerKey key, const Resource& size) {
  scheduler::grow_container(current(), key, size);
}

void Scheduler::shrink_container(ContainerKey key, const Resource& size) {
  scheduler::shrink_container(current(), key, size);
}

void Scheduler::heartbeat(NodeKey key, Time now) {
  Placer(state_.nodes[key].overcommit_deadline ? current() : current_for_offers(), walk_, proposal_, now)
      .heartbeat(key);
}

void Scheduler::place_now(Time now) { Placer(current_for_offers(), walk_, proposal_, now).place_now(); }

std::optional<Time> Scheduler::next_deadline() const { return monitors_.next_deadline(spec()); }

void Scheduler::run_monitors(Time now) { monitors_.run_due(current(), now); }

}  // namespace bobbin::scheduler

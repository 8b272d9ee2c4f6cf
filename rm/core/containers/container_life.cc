#include "rm/core/containers/container_life.h"

#include <algorithm>

#include "rm/core/applications/attempt_life.h"
#include "rm/core/containers/resizing.h"
#include "rm/core/prefetch.h"
#include "rm/core/transitions.h"

namespace bobbin::core {
namespace {

enum class ContainerEvent : uint8_t { kAcquired, kLaunched, kEnded, kExited };

constexpr auto kContainerLife = [] {
  using enum ContainerState;
  using Event = ContainerEvent;
  return std::to_array<Transition<ContainerState, Event>>({
      {{kAllocated}, Event::kAcquired, kAcquired},
      {{kAcquired}, Event::kLaunched, kRunning},
      {{kAcquired, kRunning, kStopping}, Event::kExited, kGone},
      {{kAllocated, kAcquired}, Event::kEnded, kGone},
      {{kRunning}, Event::kEnded, kStopping},
  });
}();

bool step(Container& container, ContainerEvent event) {
  const auto next = next_state(kContainerLife, container.state, event);
  if (next) container.state = *next;
  return next.has_value();
}

void on_grant(Cluster& cluster, ContainerKey key, Time now) {
  const scheduler::Container& granted = cluster.scheduler.container(key);
  const AppHandle handle = cluster.scheduled_applications[granted.app];
  prefetch_application(cluster, handle);
  cluster.containers.edit(key) = {
      .state = ContainerState::kAllocated, .application = handle, .node = cluster.scheduled_nodes[granted.node]};

  Application& application = cluster.applications[handle];
  prefetch_line(application.tenancy.news.granted.data());
  application.tenancy.containers.emplace(std::pair(granted.id.attempt.number, granted.id.number), key);
  application.meter.note_grant(granted.size, now);
  if (!application.tenancy.under_way) on_first_container(cluster, handle);
  if (granted.is_master) {
    acquire_container(cluster, handle, key, now);
    on_master_container(cluster, handle, key);
  } else {
    application.tenancy.news.granted.push_back(key);
  }
}

void on_preemption_warning(Cluster& cluster, ContainerKey key) {
  Container& container = cluster.containers.edit(key);
  if (!std::exchange(container.warned, true)) {
    cluster.applications[container.application].tenancy.news.warned.push_back(key);
  }
}

/// Closes the application's books on a container, and passes on how it ended. `remembering` is the node that keeps
/// the exit until it is acknowledged, if any does.
void give_up(Cluster& cluster, ContainerKey key, const ContainerExit& exit, NodeHandle remembering, Time now) {
  const scheduler::Container& ended = cluster.scheduler.container(key);
  Container& container = cluster.containers.edit(key);
  Application& application = cluster.applications[container.application];
  prefetch_application(cluster, container.application);
  cluster.scheduler.prefetch_release(key);
  container.warned = false;
  cluster.timers.container_start.stop(key);
  if (container.resized) drop_resize(cluster, key);
  prefetch_line(application.tenancy.news.completed.data() + application.tenancy.news.completed.size());
  application.tenancy.containers.erase({ended.id.attempt.number, ended.id.number});
  application.meter.change(-ended.size, now);
  if (exit.status == exit_status::kPreempted) {
    application.meter.note_preemption(ended.size, now - ended.created, ended.is_master);
  }

  if (!ended.is_master) {
    application.tenancy.news.completed.push_back({exit, remembering});
    return;
  }
  Node& node = cluster.nodes[container.node];
  if (remembering) node.orders.forget.push_back(exit.id);
  cluster.master_exits.push_back({exit, node.scheduled ? cluster.scheduler.node(node.scheduled).name : ""});
}

}  // namespace

void absorb_scheduler_events(Cluster& cluster, Time now) {
  using enum scheduler::Event::Kind;
  scheduler::Events& events = cluster.scheduler.events();
  // By position, because acting on one event may add others.
  for (std::size_t position = 0; position < events.size(); ++position) {
    const auto [kind, key] = events[position];
    switch (kind) {
      case kGranted:
        on_grant(cluster, key, now);
        break;
      case kGrown:
        on_container_grown(cluster, key, now);
        break;
      case kPreemptionWarning:
        on_preemption_warning(cluster, key);
        break;
      case kPreempted:
        end_container(cluster, key, EndCause::kPreempted, now);
        break;
      case kEndedWithNode:
        end_container(cluster, key, EndCause::kNodeRemoved, now);
        break;
      case kEndedWithAttempt:
        end_container(cluster, key, EndCause::kApplicationEnded, now);
        break;
    }
  }
  events.clear();
}

bool acquire_container(Cluster& cluster, AppHandle application, ContainerKey key, Time now) {
  Container& container = cluster.containers.edit(key);
  if (container.application != application || !step(container, ContainerEvent::kAcquired)) return false;
  cluster.scheduler.mark_acquired(key);
  cluster.timers.container_start.start(key, now + cluster.settings.allocation_expiry);

  Node& node = cluster.nodes[container.node];
  node.starting.push_back({cluster.scheduler.container(key).id, key});
  if (cluster.applications[application].tenancy.ran_on.insert(container.node)) ++node.applications;
  return true;
}

void end_container(Cluster& cluster, ContainerKey key, EndCause cause, Time now) {
  Container& container = cluster.containers.edit(key);
  const ContainerState before = container.state;
  if (!step(container, ContainerEvent::kEnded)) return;

  const ContainerId id = cluster.scheduler.container(key).id;
  const int32_t status = cause == EndCause::kPreempted ? exit_status::kPreempted : exit_status::kAborted;
  give_up(cluster, key, {id, status, cause}, NodeHandle(), now);

  Node& node = cluster.nodes[container.node];
  if (before != ContainerState::kAllocated) node.orders.kill.push_back(id);
  if (before == ContainerState::kAcquired) node.starting.erase(std::ranges::find(node.starting, key, &Resident::key));
  if (container.state == ContainerState::kStopping) {
    cluster.scheduler.release_container(key);
  } else {
    cluster.scheduler.forget_container(key);
  }
}

void on_container_launch(Cluster& cluster, ContainerKey key) {
  Container& container = cluster.containers.edit(key);
  if (!step(container, ContainerEvent::kLaunched)) return;
  cluster.scheduler.mark_launched(key);
  cluster.timers.container_start.stop(key);
  if (cluster.settings.log_aggregation) {
    cluster.applications[container.application].logs.expect(cluster.nodes[container.node].address().text);
  }
}

void on_container_exit(Cluster& cluster, ContainerKey key, const ContainerExit& exit, Time now) {
  prefetch_container(cluster, key);
  // One that was too quick to be seen running has left logs all the same.
  if (cluster.settings.log_aggregation) on_container_launch(cluster, key);
  Container& container = cluster.containers.edit(key);
  const bool held = container.state != ContainerState::kStopping;
  if (!step(container, ContainerEvent::kExited)) return;
  if (held) {
    give_up(cluster, key, exit, container.node, now);
  } else {
    cluster.nodes[container.node].orders.forget.push_back(exit.id);
  }
  cluster.scheduler.forget_container(key);
}

void acknowledge(Cluster& cluster, std::vector<Completion>& completions) {
  for (const Completion& completion : completions) {
    if (!cluster.nodes.contains(completion.node)) continue;
    Node& node = cluster.nodes[completion.node];
    if (is_active(node.state)) node.orders.forget.push_back(completion.exit.id);
  }
  completions.clear();
}

}  // namespace bobbin::core

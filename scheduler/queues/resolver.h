#pragma once

#include <optional>
#include <string_view>

#include "scheduler/model/partitions.h"
#include "scheduler/model/problem.h"
#include "scheduler/model/scheduler_spec.h"
#include "scheduler/queues/queue.h"

namespace bobbin::scheduler {

/// A queue with only its place in the tree filled in. `parent` is null for the root.
Queue outline_queue(const Queue* parent, std::string_view name, QueueKind kind);

/// The state that a queue starts in, given the state of its parent.
QueueState initial_state(const Queue& queue, QueueState parent_state, Problems& problems);

/// Applies defaults and inheritance to one queue's settings, and checks the rules that need only it and its parent.
class Resolver {
 public:
  /// Every label that the spec names must be among `partitions`.
  Resolver(const SchedulerSpec& spec, const Partitions& partitions, Problems& problems)
      : spec_(spec), partitions_(partitions), problems_(problems) {}

  /// Completes an outline that has its `settings` and `creation`, except for its state and for what follows from the
  /// cluster's size.
  void resolve(Queue& queue, const Queue* parent);

 private:
  void resolve_labels(Queue& queue, const Queue* parent);
  void resolve_orders(Queue& queue, const Queue* parent);
  void resolve_users(Queue& queue, const Queue* parent);
  void resolve_lifetimes(Queue& queue, const Queue* parent);
  void resolve_allocation(Queue& queue, const Queue* parent);
  void resolve_preemption(Queue& queue, const Queue* parent) const;

  // In resolver_capacities.cc.
  void resolve_capacities(Queue& queue, const Queue* parent);
  QueueCapacity configured_capacity(const QueueSettings& settings, PartitionKey partition) const;
  void add_root_capacities(Queue& root) const;
  void add_default_weights(Queue& queue, const Queue& parent) const;
  void resolve_absolute_bounds(const Queue& queue, QueueCapacity& row, const Queue* parent);
  void resolve_mode(Queue& queue, const Queue* parent);
  void resolve_leaf_template(Queue& queue);

  void refuse(const Queue& queue, std::string_view name, std::string message);

  const SchedulerSpec& spec_;
  const Partitions& partitions_;
  Problems& problems_;
};

}  // namespace bobbin::scheduler

#include "rm/service/access/rights.h"
#include "rm/service/reports/reports.h"
#include "scheduler/report/usage_report.h"

namespace bobbin::service {
namespace {

QueueReport::State report_state(QueueState state) {
  if (state == QueueState::kRunning) return QueueReport::State::kRunning;
  return state == QueueState::kStopped ? QueueReport::State::kStopped : QueueReport::State::kDraining;
}

QueueStatistics report_statistics(const Context& context, QueueKey key) {
  const scheduler::State& state = context.scheduler().state();
  const scheduler::Queue& queue = state.tree[key];
  const scheduler::Usage& usage = state.usage(key, kDefaultPartition);
  return {.applications = context.cluster.queue_counters[queue.path],
          .active_users = state.leaf(key).asking_users,
          .available = max_each(queue.capacity(kDefaultPartition).effective_min - usage.used, Resource()),
          .allocated = usage.allocated(),
          .pending = usage.pending,
          .reserved = usage.reserved,
          .allocated_containers = usage.containers,
          .pending_containers = usage.pending_containers,
          .reserved_containers = usage.reservations};
}

/// With so many `levels` of children.
QueueReport report_queue(const Context& context, QueueKey key, int levels) {
  const scheduler::State& state = context.scheduler().state();
  const scheduler::Queue& queue = state.tree[key];
  const scheduler::QueueCapacity& capacity = queue.capacity(kDefaultPartition);
  QueueReport report{.name = queue.name,
                     .path = queue.path,
                     .state = report_state(queue.state),
                     .capacity = capacity.capacity,
                     .maximum_capacity = capacity.maximum,
                     .current_capacity = scheduler::used_capacity(state, key, kDefaultPartition),
                     .weight = capacity.weight,
                     .max_parallel_applications = queue.max_parallel_apps,
                     .accessible_labels = queue.accessible_labels,
                     .default_label = queue.default_label,
                     .preemption_disabled = queue.preemption_disabled,
                     .intra_queue_preemption_disabled = queue.intra_queue_preemption_disabled,
                     .statistics = report_statistics(context, key)};
  for (const scheduler::QueueCapacity& row : queue.capacities.rows()) {
    report.partitions.push_back({state.partitions.name(row.partition), row.capacity, row.absolute_capacity, row.maximum,
                                 row.absolute_maximum, row.max_am_percent, row.effective_min, row.effective_max,
                                 row.configured_min, row.configured_max});
  }
  if (levels == 0) return report;
  for (const QueueKey child : queue.children) report.children.push_back(report_queue(context, child, levels - 1));
  return report;
}

QueueRights report_rights(const scheduler::QueueTree& tree, QueueKey key, const Caller& caller) {
  return {tree[key].path, tree.has_access(key, QueueAcl::kSubmit, requester(caller)),
          tree.has_access(key, QueueAcl::kAdminister, requester(caller))};
}

}  // namespace

std::optional<QueueReport> Reports::queue(const Caller& caller, const QueueQuery& query) const {
  const QueueKey key = context_.tree().find(query.name).key;
  if (!key) return std::nullopt;
  QueueReport report = report_queue(context_, key, !query.children ? 0 : query.recursive ? kMaxQueueDepth : 1);
  if (query.applications) {
    using enum core::AppState;
    report.applications = applications(caller, {.states = {kAccepted, kRunning, kFinished},
                                                .queues = {report.path},
                                                .scope = ApplicationFilter::Scope::kViewable});
    std::erase_if(report.applications, [](const ApplicationReport& listed) { return !listed.scheduler_key; });
  }
  return report;
}

std::vector<QueueRights> Reports::queue_rights(const Caller& caller) const {
  std::vector<QueueRights> rights;
  for (const QueueKey key : context_.tree().subtree()) rights.push_back(report_rights(context_.tree(), key, caller));
  return rights;
}

std::optional<QueueRights> Reports::queue_rights(const Caller& caller, std::string_view queue) const {
  const QueueKey key = context_.tree().find(queue).key;
  if (!key) return std::nullopt;
  return report_rights(context_.tree(), key, caller);
}

}  // namespace bobbin::service

#include "rm/service/plan/plan.h"

#include <utility>

#include "rm/core/cluster.h"
#include "rm/service/admin/reload_rules.h"

namespace bobbin::service {
namespace {

/// Fills in the verdict and the queues' changes.
void try_spec(Plan& plan, scheduler::Scheduler& scheduler, std::shared_ptr<const SchedulerSpec> spec,
              scheduler::DiffScope scope) {
  plan.resource_types = spec->resource_types;
  const Result<scheduler::QueueTree, Problems> replaced = scheduler.reload(std::move(spec));
  if (!replaced) {
    plan.problems.insert(plan.problems.begin(), replaced.error().begin(), replaced.error().end());
    plan.changes = {};
    return;
  }
  plan.changes.queues = scheduler::compare_queues(*replaced, scheduler.state(), scope);
}

Plan::Consequences compare_futures(const core::Cluster& cluster, const core::Forecast& with,
                                   const core::Forecast& without) {
  const auto owner = [&](const ApplicationId& id) {
    const core::Application& application = cluster.applications[cluster.find(id)];
    return Plan::Owner{id, application.submission->name, application.submission->user, application.queue};
  };
  Plan::Consequences result{.waiting = with.waiting, .waiting_without = without.waiting, .settled = with.settled};
  for (const auto& [id, gain] : with.gains) {
    const auto anyway = without.gains.find(id);
    result.starts.push_back({owner(id), gain, anyway == without.gains.end() ? 0 : anyway->second.containers});
  }
  for (const auto& [id, loss] : with.losses) {
    result.preemptions.push_back({owner(id.attempt.application), id, loss, without.losses.contains(id)});
  }
  return result;
}

}  // namespace

void add_described_nodes(scheduler::Scheduler& scheduler, const conf::ClusterSize& cluster) {
  int32_t port = 0;
  for (const conf::NodeGroup& group : cluster) {
    const PartitionKey partition = group.label.empty() ? kDefaultPartition : scheduler.add_label(group.label, true);
    Resource total = group.size;
    for (int64_t& amount : total.amounts) amount *= group.count;
    scheduler.add_node({"described", ++port}, "", total, partition, Time());
  }
}

Plan complete_plan(PlanDraft draft, scheduler::DiffScope scope) {
  Plan plan{.problems = std::move(draft.problems)};
  if (!plan.accepted()) return plan;
  plan.changes.keys = std::move(draft.keys);
  const core::Cluster& present = *draft.cluster;
  core::Cluster changed = present;
  try_spec(plan, changed.scheduler, std::move(draft.spec), scope);
  if (!plan.accepted()) return plan;
  const core::Forecast with = core::forecast(std::move(changed), draft.now, draft.heartbeat_interval);
  plan.consequences = compare_futures(present, with, core::forecast(present, draft.now, draft.heartbeat_interval));
  return plan;
}

Result<Plan, Problems> plan_offline(const conf::Configuration& before, Result<conf::Configuration, Problems> after,
                                    const conf::ClusterSize& cluster, scheduler::DiffScope scope) {
  auto scheduler = scheduler::Scheduler::start(before.scheduler, Time());
  if (!scheduler) return scheduler.error();
  if (!after) return Plan{.problems = after.error()};
  add_described_nodes(*scheduler, cluster);
  Plan plan{.problems = reload_problems(before, *after)};
  if (!plan.accepted()) return plan;
  plan.changes.keys = compare_keys(before.scheduler_properties, after->scheduler_properties, before.server);
  try_spec(plan, *scheduler, after->scheduler, scope);
  return plan;
}

}  // namespace bobbin::service

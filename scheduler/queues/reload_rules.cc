#include "scheduler/queues/reload_rules.h"

#include "scheduler/queues/blame.h"

namespace bobbin::scheduler {
namespace {

/// Calls `visit(key, member)` for each setting that only a start reads.
template <typename Visit>
void for_each_start_setting(Visit visit) {
  visit("yarn.scheduler.capacity.resource-calculator", &SchedulerSpec::calculator);
  visit("yarn.scheduler.capacity.schedule-asynchronously.enable", &SchedulerSpec::schedule_asynchronously);
  visit("yarn.scheduler.minimum-allocation-*", &SchedulerSpec::minimum_allocation);
  visit("yarn.scheduler.include-port-in-node-name", &SchedulerSpec::port_in_node_name);
  visit("yarn.acl.enable", &SchedulerSpec::acls_enabled);
}

std::string_view allocation_setting(const Queue& before, const Queue& after) {
  if (after.settings->maximum_allocation) return "maximum-allocation";
  const bool less_memory = after.maximum_allocation.memory_mb() < before.maximum_allocation.memory_mb();
  return less_memory ? "maximum-allocation-mb" : "maximum-allocation-vcores";
}

}  // namespace

void check_conversion(const Queue& before, const Queue& after, Problems& problems) {
  constexpr std::string_view kManagedKey = "auto-create-child-queue.enabled";
  if (before.kind == after.kind) return;
  if (before.kind == QueueKind::kManagedParent) {
    problems.push_back(blame(after, kManagedKey,
                             "a reload cannot turn this off for " + after.path +
                                 "; set it to true again, or stop the queue, remove it and add it anew"));
  } else if (before.kind == QueueKind::kParent && after.kind == QueueKind::kManagedParent) {
    problems.push_back(blame(after, kManagedKey,
                             "a reload cannot turn this on for " + after.path +
                                 ", which is a parent already; use auto-queue-creation-v2.enabled, or a new queue"));
  } else if (before.is_leaf() && before.state != QueueState::kStopped && after.state != QueueState::kStopped) {
    problems.push_back(blame(after, "queues",
                             after.path + " is a " + std::string(to_string(before.state)) +
                                 " leaf, and can become a parent only once it is stopped; first set its state to "
                                 "STOPPED and reload"));
  }
}

void check_survivor(const Queue& before, const Queue& after, const SchedulerSpec& spec, Problems& problems) {
  if (!after.is_leaf() || before.maximum_allocation.fits_in(after.maximum_allocation)) return;
  problems.push_back(blame(after, allocation_setting(before, after),
                           "the largest container of " + after.path + " would shrink from " +
                               spec.resource_types.describe(before.maximum_allocation) + " to " +
                               spec.resource_types.describe(after.maximum_allocation) +
                               ", but running masters were told the old size; keep it, or restart"));
}

void check_removal(const Queue& before, const QueueTree& old, const SchedulerSpec& spec, Problems& problems) {
  if (before.creation != CreationMethod::kStatic || before.state == QueueState::kStopped) return;
  // Here, and only here, Hadoop wants the state in capitals.
  const SettingText* state = spec.queue(before.path).settings.text("state");
  if (state != nullptr && state->value == to_string(QueueState::kStopped)) return;

  const std::string& parent = old[before.parent].path;
  const SettingText* list = spec.queue(parent).settings.text("queues");
  problems.push_back({.origin = list != nullptr ? list->origin : Origin(),
                      .key = setting_key(parent, "queues"),
                      .message = before.path + " is " + std::string(to_string(before.state)) +
                                 ", and only a stopped queue can be removed; list it again, set " +
                                 setting_key(before.path, "state") + " to STOPPED and reload first"});
}

void check_room_for_leaves(const QueueTree& old, QueueKey parent, const Queue& after, Problems& problems) {
  if (!after.settings->legacy_fail_when_full.value_or(false)) return;
  float handed_out = 0;
  for (const QueueKey leaf : old[parent].children) handed_out += old[leaf].capacity(kDefaultPartition).capacity;
  // Hadoop compares the leaves' fractions of the parent with the parent's fraction of its own parent.
  const float limit = old[parent].capacity(kDefaultPartition).capacity;
  if (!(limit < handed_out)) return;
  problems.push_back(blame(after, "auto-create-child-queue.fail-on-exceeding-parent-capacity",
                           "the capacities of the leaves of " + after.path + " add up to " +
                               show_number(handed_out * 100) + ", more than its own " + show_number(limit * 100) +
                               "; set this to false to reload"));
}

std::shared_ptr<const SchedulerSpec> keep_start_settings(const SchedulerSpec& running,
                                                         std::shared_ptr<const SchedulerSpec> loaded) {
  if (restart_warnings(running, *loaded).empty()) return loaded;
  auto kept = std::make_shared<SchedulerSpec>(*loaded);
  for_each_start_setting([&](std::string_view, auto member) { (*kept).*member = running.*member; });
  return kept;
}

Problems restart_warnings(const SchedulerSpec& running, const SchedulerSpec& loaded) {
  Problems warnings;
  for_each_start_setting([&](std::string_view key, auto member) {
    if (running.*member == loaded.*member) return;
    warnings.push_back({.severity = Problem::Severity::kWarning,
                        .key = std::string(key),
                        .message = "a reload does not change this; restart the server to apply it"});
  });
  return warnings;
}

}  // namespace bobbin::scheduler

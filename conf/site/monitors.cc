#include "conf/site/monitors.h"

#include <algorithm>
#include <string>
#include <vector>

#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

constexpr std::string_view kMonitorPoliciesKey = "yarn.resourcemanager.scheduler.monitor.policies";
constexpr std::string_view kMonitorPackage = "org.apache.hadoop.yarn.server.resourcemanager.";

struct MonitorPolicy {
  /// Its class, below `kMonitorPackage`.
  std::string_view name;
  /// What its keys start with.
  std::string_view settings;

  std::string class_name() const { return std::string(kMonitorPackage).append(name); }
};

constexpr MonitorPolicy kPreemptionPolicy{"monitor.capacity.ProportionalCapacityPreemptionPolicy",
                                          "yarn.resourcemanager.monitor.capacity.preemption."};
constexpr MonitorPolicy kAutoRefreshPolicy{"scheduler.capacity.QueueConfigurationAutoRefreshPolicy",
                                           "yarn.scheduler.capacity.queue.auto.refresh.monitoring-interval"};
constexpr MonitorPolicy kMonitorPolicies[] = {
    kPreemptionPolicy,
    kAutoRefreshPolicy,
    {"scheduler.capacity.QueueManagementDynamicEditPolicy", "yarn.resourcemanager.monitor.capacity.queue-management."},
    {"scheduler.capacity.AutoCreatedQueueDeletionPolicy",
     "yarn.scheduler.capacity.auto-queue-creation-v2.queue-expiration-time"},
};

std::vector<std::string> running_policies(Reader& reader) {
  if (!reader.boolean("yarn.resourcemanager.scheduler.monitor.enable").value_or(false)) return {};
  return reader.list(kMonitorPoliciesKey).value_or(std::vector{kPreemptionPolicy.class_name()});
}

}  // namespace

void check_monitor_policies(Reader& reader) {
  std::vector<std::string> unknown = running_policies(reader);
  std::vector<std::string> known;
  for (const MonitorPolicy& policy : kMonitorPolicies) {
    known.emplace_back(policy.name);
    if (std::erase(unknown, policy.class_name()) > 0) continue;
    for (const std::string_view key : reader.unread(policy.settings)) reader.mark_read(key);
  }
  const std::string remedy = "; it has these, below " + quote(kMonitorPackage) + ": " + join(known, ", ");
  for (const std::string& name : unknown) {
    reader.error(kMonitorPoliciesKey, std::string("Bobbin has no monitor policy ").append(quote(name)).append(remedy));
  }
}

std::optional<Duration> read_auto_refresh(Reader& reader) {
  if (std::ranges::count(running_policies(reader), kAutoRefreshPolicy.class_name()) == 0) return std::nullopt;
  return reader.count_of(kAutoRefreshPolicy.settings, Duration(1), 1).value_or(std::chrono::seconds(5));
}

}  // namespace bobbin::conf

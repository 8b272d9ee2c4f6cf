#include "rm/service/reports/reports.h"

#include <algorithm>

#include "rm/core/audit.h"
#include "rm/service/access/rights.h"
#include "rm/service/reports/application_report.h"
#include "scheduler/model/text.h"

namespace bobbin::service {
namespace {

using IndexField = core::ApplicationIndex::Field;

std::vector<core::ApplicationIndex::Condition> index_conditions(const Caller& caller, const ApplicationFilter& filter) {
  std::vector<core::ApplicationIndex::Condition> conditions;
  const auto require = [&](IndexField field, const auto& values, auto spell) {
    if (values.empty()) return;
    conditions.push_back({field});
    for (const auto& value : values) conditions.back().values.emplace_back(spell(value));
  };
  require(IndexField::kState, filter.states, [](core::AppState state) { return core::name(state); });
  require(IndexField::kUser, filter.users, std::identity());
  require(IndexField::kType, filter.types, to_lower);
  require(IndexField::kTag, filter.tags, to_lower);
  if (filter.scope == ApplicationFilter::Scope::kOwn) conditions.push_back({IndexField::kUser, {caller.user}});
  return conditions;
}

/// The queues of a filter. Applications that have retired match only the very queue that they were in.
class QueueMatcher {
 public:
  QueueMatcher(const Context& context, std::span<const std::string> names) {
    for (const std::string& name : names) {
      const QueueKey key = context.tree().find(name).key;
      named_.insert(key ? context.tree()[key].path : name);
    }
    for (const std::string& path : named_) {
      for (std::string& below : context.cluster.index.queues_within(path))
        condition_.values.push_back(std::move(below));
    }
  }

  const core::ApplicationIndex::Condition& condition() const { return condition_; }
  bool matches(const core::Application& application) const {
    return named_.empty() || application.scheduled || named_.contains(application.queue);
  }

 private:
  std::set<std::string> named_;
  core::ApplicationIndex::Condition condition_{IndexField::kQueue};
};

bool passes_unindexed(const ApplicationFilter& filter, const core::Application& application) {
  const auto within = [](const ApplicationFilter::Period& period, Time time) {
    return period.from <= time && time <= period.to;
  };
  return within(filter.started, application.started) && within(filter.finished, application.finished) &&
         (!filter.name || *filter.name == application.submission->name) &&
         (!filter.final_status || *filter.final_status == application.final_status());
}

ContainerReport report_container(const core::Cluster& cluster, ContainerKey key) {
  const scheduler::Container& container = cluster.scheduler.container(key);
  const core::NodeRef& node = cluster.nodes[cluster.containers[key].node].description.address;
  const std::string& user = cluster.applications[cluster.containers[key].application].submission->user;
  return {container.id,      node,
          container.size,    container.request.priority,
          container.created, "http://" + node->http + "/node/containerlogs/" + to_string(container.id) + '/' + user};
}

/// The application of an attempt that it remembers, if the caller may view it.
Result<const core::Application*> view_attempt(const Context& context, const Caller& caller, const AttemptId& id) {
  const Result<core::AppHandle> handle = find_application(context, id.application, caller, Right::kView);
  if (!handle) return handle.error();
  const core::Application& application = context.cluster.applications[*handle];
  if (const auto attempt = find_attempt(application, id); !attempt) return attempt.error();
  return &application;
}

}  // namespace

Result<ApplicationReport> Reports::application(const Caller& caller, const ApplicationId& id) const {
  const Result<core::AppHandle> handle = find_application(context_, id);
  if (!handle) return handle.error();
  scheduler::NodeSurveys surveys;
  return report_application(context_, caller, context_.cluster.applications[*handle], context_.now(), surveys);
}

std::vector<ApplicationReport> Reports::applications(const Caller& caller, const ApplicationFilter& filter) const {
  std::vector<core::ApplicationIndex::Condition> conditions = index_conditions(caller, filter);
  const QueueMatcher queues(context_, filter.queues);
  if (!filter.queues.empty()) conditions.push_back(queues.condition());
  const bool viewable_only =
      filter.scope == ApplicationFilter::Scope::kViewable || context_.server().access.filter_applications_by_user;

  const Time now = context_.now();
  const std::vector<core::AppHandle> candidates = context_.cluster.index.find(conditions);
  scheduler::NodeSurveys surveys;
  std::vector<ApplicationReport> reports;
  reports.reserve(std::clamp<int64_t>(filter.limit, 0, std::ssize(candidates)));
  for (const core::AppHandle handle : candidates) {
    if (std::ssize(reports) >= filter.limit) break;
    const core::Application& application = context_.cluster.applications[handle];
    if (!queues.matches(application) || !passes_unindexed(filter, application)) continue;
    if (viewable_only && !has_right(context_, caller, application, Right::kView)) continue;
    reports.push_back(report_application(context_, caller, application, now, surveys));
  }
  return reports;
}

Result<AttemptReport> Reports::attempt(const Caller& caller, const AttemptId& id) const {
  const Result<const core::Application*> application = view_attempt(context_, caller, id);
  if (!application) return application.error();
  return report_attempt(context_, **application, **find_attempt(**application, id));
}

Result<std::vector<AttemptReport>> Reports::attempts(const Caller& caller, const ApplicationId& id) const {
  if (const auto handle = find_application(context_, id, caller, Right::kView); !handle) return handle.error();
  return attempts(id);
}

std::vector<AttemptReport> Reports::attempts(const ApplicationId& id) const {
  const core::AppHandle handle = context_.cluster.find(id);
  if (!handle) return {};
  const core::Application& application = context_.cluster.applications[handle];
  std::vector<AttemptReport> reports;
  reports.reserve(application.attempts.size());
  for (const core::Attempt& attempt : application.attempts) {
    reports.push_back(report_attempt(context_, application, attempt));
  }
  return reports;
}

Result<ContainerReport> Reports::container(const Caller& caller, const ContainerId& id) const {
  if (const auto application = view_attempt(context_, caller, id.attempt); !application) return application.error();
  if (const ContainerKey key = context_.cluster.find(id)) return report_container(context_.cluster, key);
  return Error{ErrorCode::kContainerNotFound, "There is no live container " + to_string(id) + '.'};
}

Result<std::vector<ContainerReport>> Reports::containers(const Caller& caller, const AttemptId& id) const {
  const Result<const core::Application*> application = view_attempt(context_, caller, id);
  if (!application) return application.error();
  // Whichever attempt is named, Hadoop lists what the application holds now.
  std::vector<ContainerReport> reports;
  for (const auto& [number, key] : (*application)->tenancy.containers) {
    reports.push_back(report_container(context_.cluster, key));
  }
  std::ranges::sort(reports, {}, &ContainerReport::id);
  return reports;
}

core::AppCounters Reports::application_counters(std::string_view queue_path) const {
  return context_.cluster.queue_counters[queue_path];
}

std::vector<std::string> Reports::audit() const { return core::audit(context_.cluster); }

}  // namespace bobbin::service

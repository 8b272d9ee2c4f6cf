#include "webapp/rest/applications.h"

#include <algorithm>
#include <ranges>

#include "scheduler/model/text.h"
#include "scheduler/scheduler.h"
#include "webapp/rest/lookup.h"
#include "webapp/rest/rest.h"
#include "webapp/rest/usage_row.h"
#include "webapp/site.h"

namespace bobbin::webapp {
namespace {

/// The parts that `deSelects` can leave out.
struct Selection {
  bool requests = true;
  bool timeouts = true;
  bool app_label = true;
  bool master_label = true;
  bool usage_rows = true;
};

OrFailure<Selection> read_selection(const Call& call) {
  constexpr std::pair<std::string_view, bool Selection::*> kParts[] = {
      {"resourcerequests", &Selection::requests},
      {"timeouts", &Selection::timeouts},
      {"appnodelabelexpression", &Selection::app_label},
      {"amnodelabelexpression", &Selection::master_label},
      {"resourceinfo", &Selection::usage_rows}};
  Selection selection;
  for (const std::string& name : call.target.list("deSelects")) {
    const auto* part = std::ranges::find(kParts, to_lower(name), [](const auto& entry) { return entry.first; });
    if (part == std::end(kParts)) {
      return Failure{kBadRequest, quote(name) +
                                      " is not one of resourceRequests, timeouts, appNodeLabelExpression, "
                                      "amNodeLabelExpression and resourceInfo."};
    }
    selection.*part->second = false;
  }
  return selection;
}

/// Applications with what the scheduler knows of them. Any thread may read it.
struct AppsSnapshot {
  struct Request {
    scheduler::RequestKey key;
    std::string place;
    scheduler::Want want;
    PartitionKey partition;
  };
  struct UsageRow {
    PartitionKey partition;
    scheduler::Usage usage;
  };
  struct App {
    service::ApplicationReport report;
    std::vector<Request> requests;
    /// Empty unless it has an attempt in the scheduler.
    std::vector<UsageRow> usage;
  };

  AppsSnapshot(const service::Service& service, std::vector<service::ApplicationReport> reports, Selection selection)
      : selection(selection),
        started(service.started()),
        taken(service.now()),
        resources(service.configuration().server.resources),
        partitions(service.scheduler().partitions()) {
    apps.reserve(reports.size());
    for (service::ApplicationReport& report : reports) {
      App& app = apps.emplace_back(App{std::move(report)});
      if (!app.report.scheduler_key) continue;
      const scheduler::Application& live = service.scheduler().application(app.report.scheduler_key);
      if (live.stage == scheduler::Stage::kNoAttempt) continue;
      if (selection.requests && app.report.viewable) app.requests = copy_requests(live);
      if (selection.usage_rows) app.usage = copy_usage(live);
    }
  }

  static std::vector<Request> copy_requests(const scheduler::Application& app) {
    std::vector<Request> requests;
    for (const auto& [key, request] : app.requests) {
      requests.push_back({key, std::string(scheduler::kAnywhere), request.anywhere, request.partition});
      for (const auto& [place, want] : request.places) requests.push_back({key, place, want, request.partition});
    }
    return requests;
  }

  /// Hadoop shows the master's size from the start, and not only once it is admitted.
  std::vector<UsageRow> copy_usage(const scheduler::Application& app) const {
    std::vector<UsageRow> rows;
    for (PartitionKey key{0}; key.index < partitions.size(); ++key.index) {
      scheduler::Usage usage = app.usage[key];
      if (key == app.master_partition) usage.masters = app.master_size;
      if (key == kDefaultPartition || usage != scheduler::Usage()) rows.push_back({key, usage});
    }
    return rows;
  }

  Selection selection;
  Time started;
  Time taken;
  conf::ResourceSpec resources;
  Partitions partitions;
  std::vector<App> apps;
};

class AppDocument {
 public:
  AppDocument(Writer& out, const AppsSnapshot& snapshot)
      : out_(out), snapshot_(snapshot), resources_(out, snapshot.resources) {}

  void write(const AppsSnapshot::App& app) {
    const service::ApplicationReport& report = app.report;
    const Selection& selection = snapshot_.selection;
    write_headline(report);
    // Someone who may not view the application gets zeros and blanks for these.
    write_times(report.viewable ? report : kHidden);
    write_master(report.viewable ? report : kHidden);
    write_holdings(report.viewable ? report : kHidden);
    write_totals(report);
    out_.list("resourceRequests", app.requests, [&](const auto& request) { write_request(request); });
    if (report.viewable) out_.field("logAggregationStatus", core::name(report.log_aggregation));
    out_.field("unmanagedApplication", report.submission->unmanaged);
    if (selection.app_label && report.submission->label) {
      out_.field("appNodeLabelExpression", *report.submission->label);
    }
    if (selection.master_label && report.master_label) out_.field("amNodeLabelExpression", *report.master_label);
    if (!app.usage.empty()) {
      write_usage_rows(out_, "resourceInfo", app.usage, [&](const AppsSnapshot::UsageRow& row) {
        write_usage(out_, resources_, snapshot_.partitions.name(row.partition), row.usage);
        write_master_usage(resources_, row.usage.masters, {}, {});
      });
    }
    if (selection.timeouts) {
      out_.wrapped_list("timeouts", "timeout", std::span(&report, 1),
                        [&](const auto&) { write_lifetime(out_, report); });
    }
  }

 private:
  static inline const service::ApplicationReport kHidden{};

  void write_headline(const service::ApplicationReport& report) {
    const core::Submission& submission = *report.submission;
    out_.field("id", to_string(submission.id));
    out_.field("user", submission.user);
    out_.field("name", submission.name);
    out_.field("queue", report.queue);
    out_.field("state", core::name(report.state));
    out_.field("finalStatus", core::name(report.final_status));
    out_.field("progress", report.progress * 100);
    if (report.state < core::AppState::kRunning || report.tracking_url.empty()) {
      out_.field("trackingUI", "UNASSIGNED");
    } else {
      out_.field("trackingUI", core::is_over(report.state) ? "History" : "ApplicationMaster");
      out_.field("trackingUrl", report.tracking_url);
    }
    out_.field("diagnostics", report.diagnostics);
    out_.field("clusterId", snapshot_.started);
    out_.field("applicationType", submission.type);
    out_.field("applicationTags", join(submission.tags, ","));
    out_.field("priority", report.priority);
  }

  void write_times(const service::ApplicationReport& report) {
    const Time end = report.finished == Time() ? snapshot_.taken : report.finished;
    out_.field("startedTime", report.started);
    out_.field("launchTime", report.launched);
    out_.field("finishedTime", report.finished);
    out_.field("elapsedTime", report.started == Time() ? 0 : (end - report.started).count());
  }

  void write_master(const service::ApplicationReport& report) {
    if (report.master_container) {
      out_.field("amContainerLogs", log_url(*report.master_node, *report.master_container, report.submission->user));
      out_.field("amHostHttpAddress", report.master_node->http);
    }
    if (report.host != "N/A" && report.rpc_port != -1) {
      out_.field("amRPCAddress", report.host + ":" + std::to_string(report.rpc_port));
    }
    out_.field("masterNodeId", report.master_container ? std::string_view(report.master_node->text) : "");
  }

  /// Hadoop says -1 once an attempt has ended, and 0 if there never was one.
  void write_holdings(const service::ApplicationReport& report) {
    const service::ApplicationUsage& usage = report.usage;
    const bool ended = !usage.live && report.attempt != 0;
    out_.field("allocatedMB", ended ? -1 : usage.used.memory_mb());
    out_.field("allocatedVCores", ended ? -1 : usage.used.vcores());
    out_.field("reservedMB", ended ? -1 : usage.reserved.memory_mb());
    out_.field("reservedVCores", ended ? -1 : usage.reserved.vcores());
    out_.field("runningContainers", ended ? -1 : usage.containers);
  }

  void write_totals(const service::ApplicationReport& report) {
    const core::UsageTotals& totals = report.usage.totals;
    out_.field("memorySeconds", totals.resource_seconds.memory_mb());
    out_.field("vcoreSeconds", totals.resource_seconds.vcores());
    out_.field("queueUsagePercentage", report.viewable ? report.usage.queue_percent : 0.0F);
    out_.field("clusterUsagePercentage", report.viewable ? report.usage.cluster_percent : 0.0F);
    if (report.usage.live || totals.allocated_containers > 0) {
      resources_.write_entries("resourceSecondsMap", totals.resource_seconds);
    }
    out_.field("preemptedResourceMB", totals.preempted.memory_mb());
    out_.field("preemptedResourceVCores", totals.preempted.vcores());
    out_.field("numNonAMContainerPreempted", totals.preempted_workers);
    out_.field("numAMContainerPreempted", totals.preempted_masters);
    out_.field("preemptedMemorySeconds", totals.preempted_resource_seconds.memory_mb());
    out_.field("preemptedVcoreSeconds", totals.preempted_resource_seconds.vcores());
    if (!totals.preempted.is_zero()) {
      resources_.write_entries("preemptedResourceSecondsMap", totals.preempted_resource_seconds);
    }
  }

  void write_request(const AppsSnapshot::Request& request) {
    out_.field("priority", request.key.priority);
    out_.field("allocationRequestId", request.key.id);
    out_.field("resourceName", request.place);
    resources_.write("capability", request.want.size);
    out_.field("numContainers", request.want.count);
    out_.field("relaxLocality", request.want.relax);
    out_.field("nodeLabelExpression", snapshot_.partitions.name(request.partition));
    out_.object("executionTypeRequest", [&] {
      out_.field("executionType", "GUARANTEED");
      out_.field("enforceExecutionType", false);
    });
  }

  Writer& out_;
  const AppsSnapshot& snapshot_;
  ResourceWriter resources_;
};

}  // namespace

void write_lifetime(Writer& out, const service::ApplicationReport& report) {
  out.field("type", "LIFETIME");
  out.field("expiryTime", report.expiry ? service::format_expiry(*report.expiry) : "UNLIMITED");
  out.field("remainingTimeInSeconds", report.remaining_seconds);
}

Outcome get_apps(Call& call) {
  const OrFailure<service::ApplicationFilter> filter = read_filter(call);
  if (!filter) return filter.error();
  const OrFailure<Selection> selection = read_selection(call);
  if (!selection) return selection.error();
  auto snapshot = std::make_shared<const AppsSnapshot>(
      call.service, call.service.reports().applications(call.caller, *filter), *selection);
  constexpr std::size_t kAppBytes = 5000;
  const std::size_t bytes = snapshot->apps.size() * kAppBytes;
  return call.send_later({"apps"}, bytes, [snapshot = std::move(snapshot)](Writer& out) {
    AppDocument document(out, *snapshot);
    out.list("app", snapshot->apps, [&](const AppsSnapshot::App& app) { document.write(app); });
  });
}

Outcome get_app(Call& call) {
  OrFailure<service::ApplicationReport> report = find_application(call);
  if (!report) return report.error();
  const OrFailure<Selection> selection = read_selection(call);
  if (!selection) return selection.error();
  const AppsSnapshot snapshot(call.service, {std::move(*report)}, *selection);
  return call.send({"app"}, [&](Writer& out) { AppDocument(out, snapshot).write(snapshot.apps.front()); });
}

Outcome get_app_statistics(Call& call) {
  using enum core::AppState;
  OrFailure<std::vector<core::AppState>> states = read_app_states(call);
  if (!states) return states.error();
  if (states->empty()) *states = {kNew, kNewSaving, kSubmitted, kAccepted, kRunning, kFinished, kFailed, kKilled};
  service::ApplicationFilter filter{.states = *states, .types = call.target.list("applicationTypes")};
  if (filter.types.size() > 1) return Failure{kBadRequest, "applicationTypes may name one type at most."};
  const std::string type = filter.types.empty() ? "*" : to_lower(filter.types.front());
  if (type == "*") filter.types.clear();

  const auto reports = call.service.reports().applications(call.caller, filter);
  return call.send({"appStatInfo"}, [&](Writer& out) {
    out.list("statItem", *states, [&](core::AppState state) {
      out.field("state", core::name(state));
      out.field("type", type);
      out.field("count", std::ranges::count(reports, state, &service::ApplicationReport::state));
    });
  });
}

}  // namespace bobbin::webapp

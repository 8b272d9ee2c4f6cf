#include <algorithm>

#include "scheduler/model/text.h"
#include "webapp/format/resources.h"
#include "webapp/rest/lookup.h"
#include "webapp/rest/rest.h"
#include "webapp/site.h"

namespace bobbin::webapp {
namespace {

/// The attempt that the call's first two parameters name.
OrFailure<AttemptId> read_attempt_id(const Call& call) {
  const OrFailure<ApplicationId> application = read_application_id(call.parameters[0]);
  if (!application) return application.error();
  const std::optional<AttemptId> id = parse_attempt_id(call.parameters[1]);
  if (!id) return Failure{kBadRequest, quote(call.parameters[1]) + " is not an attempt id."};
  if (id->application != *application) return Failure{kNotFound, to_string(*id) + " is of another application."};
  return *id;
}

OrFailure<ContainerId> read_container_id(std::string_view text) {
  if (const std::optional<ContainerId> id = parse_container_id(text)) return *id;
  return Failure{kBadRequest, quote(text) + " is not a container id."};
}

void write_listed_attempt(Writer& out, const service::AttemptReport& attempt, const service::ApplicationReport& app) {
  out.field("id", attempt.id.number);
  out.field("startTime", attempt.started);
  out.field("finishedTime", attempt.finished);
  const bool placed = app.viewable && attempt.master_container;
  if (placed) {
    out.field("containerId", to_string(*attempt.master_container));
    out.field("nodeHttpAddress", attempt.master_node->http);
    out.field("nodeId", attempt.master_node->text);
    out.field("logsLink", log_url(*attempt.master_node, *attempt.master_container, app.submission->user));
    out.field("blacklistedNodes", join(attempt.blacklist, ", "));
    out.field("nodesBlacklistedBySystem", join(attempt.hosts_avoided_for_master, ", "));
  } else {
    for (const char* name : {"containerId", "nodeHttpAddress", "nodeId", "logsLink", "blacklistedNodes"}) {
      out.field(name, "");
    }
  }
  out.field("appAttemptId", to_string(attempt.id));
  out.field("exportPorts", placed ? "null" : "");
  out.field("appAttemptState", core::name(attempt.state));
}

void write_container(Writer& out, ResourceWriter& resources, const service::ContainerReport& container, Time now) {
  out.field("containerId", to_string(container.id));
  out.field("allocatedMB", container.size.memory_mb());
  out.field("allocatedVCores", container.size.vcores());
  out.field("assignedNodeId", container.node->text);
  out.field("priority", container.priority);
  out.field("startedTime", container.created);
  out.field("finishedTime", 0);
  out.field("elapsedTime", (now - container.created).count());
  out.field("logUrl", container.log_url);
  out.field("containerExitStatus", 0);
  out.field("containerState", "RUNNING");
  out.field("nodeHttpAddress", "http://" + container.node->http);
  out.field("nodeId", container.node->text);
  resources.write_entries("allocatedResources", container.size);
  out.field("exposedPorts", "");
}

}  // namespace

Outcome get_attempts(Call& call) {
  const OrFailure<service::ApplicationReport> app = find_application(call);
  if (!app) return app.error();
  const auto attempts = call.service.reports().attempts(app->submission->id);
  return call.send({"appAttempts"}, [&](Writer& out) {
    out.list("appAttempt", attempts, [&](const auto& attempt) { write_listed_attempt(out, attempt, *app); });
  });
}

/// Hadoop gives a single attempt other fields than one in a list.
Outcome get_attempt(Call& call) {
  const OrFailure<AttemptId> id = read_attempt_id(call);
  if (!id) return id.error();
  const Result<service::AttemptReport> attempt = call.service.reports().attempt(call.caller, *id);
  if (!attempt) return to_failure(attempt.error());
  return call.send({"appAttempt"}, [&](Writer& out) {
    out.field("appAttemptId", to_string(attempt->id));
    out.field("host", attempt->host);
    out.field("rpcPort", attempt->rpc_port);
    out.field("trackingUrl", attempt->tracking_url);
    out.field("originalTrackingUrl", attempt->original_tracking_url);
    out.field("diagnosticsInfo", attempt->diagnostics);
    out.field("appAttemptState", core::name(attempt->state));
    if (attempt->master_container) out.field("amContainerId", to_string(*attempt->master_container));
    out.field("startedTime", attempt->started);
    out.field("finishedTime", attempt->finished);
  });
}

Outcome get_containers(Call& call) {
  const OrFailure<AttemptId> id = read_attempt_id(call);
  if (!id) return id.error();
  auto containers = call.service.reports().containers(call.caller, *id);
  if (!containers) return to_failure(containers.error());
  auto describe = [containers = std::move(*containers), spec = call.site.settings().resources,
                   now = call.service.now()](Writer& out) {
    ResourceWriter resources(out, spec);
    out.list("container", containers, [&](const auto& container) { write_container(out, resources, container, now); });
  };
  return call.send_later({"containers", false}, 0, std::move(describe));
}

Outcome get_container(Call& call) {
  const OrFailure<AttemptId> attempt = read_attempt_id(call);
  if (!attempt) return attempt.error();
  const OrFailure<ContainerId> id = read_container_id(call.parameters[2]);
  if (!id) return id.error();
  if (id->attempt.application != attempt->application) {
    return Failure{kNotFound, to_string(*id) + " is of another application."};
  }
  const Result<service::ContainerReport> container = call.service.reports().container(call.caller, *id);
  if (!container) return to_failure(container.error());
  return call.send({"container"}, [&](Writer& out) {
    ResourceWriter resources(out, call.site.settings().resources);
    write_container(out, resources, *container, call.service.now());
  });
}

Outcome post_container_signal(Call& call) {
  constexpr std::pair<std::string_view, core::Signal> kSignals[] = {
      {"output_thread_dump", core::Signal::kThreadDump},
      {"graceful_shutdown", core::Signal::kGracefulShutdown},
      {"forceful_shutdown", core::Signal::kForcefulShutdown}};
  const OrFailure<ContainerId> id = read_container_id(call.parameters[0]);
  if (!id) return id.error();
  for (const auto& [name, signal] : kSignals) {
    if (name != to_lower(call.parameters[1])) continue;
    return call.send_result(call.service.client().signal(call.caller, *id, signal));
  }
  return Failure{kBadRequest, "The command must be OUTPUT_THREAD_DUMP, GRACEFUL_SHUTDOWN or FORCEFUL_SHUTDOWN."};
}

}  // namespace bobbin::webapp

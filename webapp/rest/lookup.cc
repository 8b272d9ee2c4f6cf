#include "webapp/rest/lookup.h"

#include <algorithm>

#include "scheduler/model/text.h"
#include "scheduler/scheduler.h"
#include "webapp/format/numbers.h"
#include "webapp/site.h"

namespace bobbin::webapp {
namespace {

/// A query parameter that is a whole number from `least` up; `absent` if it is not given.
OrFailure<int64_t> read_number(const Call& call, const std::string& name, int64_t least, int64_t absent) {
  const std::optional<std::string_view> text = call.target.value(name);
  if (!text) return absent;
  const std::optional<int64_t> number = parse_whole_number(trim(*text));
  if (number && *number >= least) return *number;
  return Failure{kBadRequest,
                 name + " must be a whole number from " + std::to_string(least) + " up, not " + quote(*text) + "."};
}

/// `name` + "Begin" and `name` + "End".
OrFailure<service::ApplicationFilter::Period> read_period(const Call& call, const std::string& name) {
  const OrFailure<int64_t> from = read_number(call, name + "Begin", 0, 0);
  if (!from) return from.error();
  const OrFailure<int64_t> to = read_number(call, name + "End", 0, Duration::max().count());
  if (!to) return to.error();
  if (*from > *to) return Failure{kBadRequest, name + "End is before " + name + "Begin."};
  return service::ApplicationFilter::Period{Time(Duration(*from)), Time(Duration(*to))};
}

Outcome read_ranges(const Call& call, service::ApplicationFilter& filter) {
  const auto started = read_period(call, "startedTime");
  if (!started) return started.error();
  const auto finished = read_period(call, "finishedTime");
  if (!finished) return finished.error();
  const OrFailure<int64_t> limit = read_number(call, "limit", 1, filter.limit);
  if (!limit) return limit.error();
  filter.started = *started;
  filter.finished = *finished;
  filter.limit = *limit;
  return {};
}

}  // namespace

OrFailure<ApplicationId> read_application_id(std::string_view text) {
  if (const std::optional<ApplicationId> id = parse_application_id(text)) return *id;
  return Failure{kBadRequest, quote(text) + " is not an application id such as application_1700000000000_0001."};
}

OrFailure<service::ApplicationReport> find_application(const Call& call) {
  const OrFailure<ApplicationId> id = read_application_id(call.parameters.front());
  if (!id) return id.error();
  Result<service::ApplicationReport> report = call.service.reports().application(call.caller, *id);
  if (!report) return to_failure(report.error());
  return std::move(*report);
}

OrFailure<service::NodeReport> find_node(const Call& call) {
  const std::string& text = call.parameters.front();
  const std::optional<NodeId> id = parse_node_id(text);
  if (!id) return Failure{kIllegalArgument, quote(text) + " is not a node id, which is HOST:PORT."};
  std::optional<service::NodeReport> node = call.service.reports().node(*id);
  if (!node) return Failure{kNotFound, "There is no node " + quote(text) + "."};
  return std::move(*node);
}

OrFailure<std::vector<core::AppState>> read_app_states(const Call& call) {
  std::vector<core::AppState> states;
  for (const char* name : {"states", "state"}) {
    for (const std::string& text : call.target.list(name)) {
      const std::optional<core::AppState> state = core::parse_app_state(text);
      if (!state) {
        return Failure{kBadRequest, quote(text) +
                                        " is not one of NEW, NEW_SAVING, SUBMITTED, ACCEPTED, RUNNING, FINISHED, "
                                        "FAILED and KILLED."};
      }
      if (std::ranges::find(states, *state) == states.end()) states.push_back(*state);
    }
  }
  return states;
}

OrFailure<service::ApplicationFilter> read_filter(const Call& call) {
  OrFailure<std::vector<core::AppState>> states = read_app_states(call);
  if (!states) return states.error();
  service::ApplicationFilter filter{.states = std::move(*states),
                                    .types = call.target.list("applicationTypes"),
                                    .tags = call.target.list("applicationTags"),
                                    .name = std::optional<std::string>(call.target.value("name"))};
  if (const auto user = call.target.value("user")) filter.users.emplace_back(*user);
  if (const auto queue = call.target.value("queue")) {
    const scheduler::FoundQueue found = call.service.scheduler().tree().find(*queue);
    if (found.ambiguous) return Failure{kBadRequest, "Several queues are named " + quote(*queue) + ": give a path."};
    if (!found.key) return Failure{kBadRequest, "There is no queue " + quote(*queue) + "."};
    filter.queues.emplace_back(*queue);
  }
  if (const auto status = call.target.value("finalStatus")) {
    filter.final_status = core::parse_final_status(*status);
    if (!filter.final_status) {
      return Failure{kIllegalArgument,
                     quote(*status) + " is not one of UNDEFINED, SUCCEEDED, FAILED, KILLED and ENDED."};
    }
  }
  if (const Outcome read = read_ranges(call, filter); !read) return read.error();
  if (call.site.settings().access.filter_applications_by_user) {
    filter.scope = service::ApplicationFilter::Scope::kViewable;
  }
  return filter;
}

Resource read_resource(const Fields& fields, const ResourceTypes& types) {
  Resource resource;
  for (const Fields& information : fields["resourceInformations"].all("resourceInformation")) {
    const std::optional<std::size_t> type = types.find(information.required("name").text().value_or(""));
    if (!type) {
      information["name"].reject("a resource type of this cluster");
      continue;
    }
    const std::string& unit = types.list[*type].unit;
    const std::optional<int64_t> amount =
        convert_unit(information["value"].int64().value_or(0), information["units"].text().value_or(unit), unit);
    if (!amount) information["units"].reject("a unit such as Mi, in which the amount is not too large");
    resource[*type] = amount.value_or(0);
  }
  resource[kMemory] = fields["memory"].int64().value_or(resource.memory_mb());
  resource[kVcores] = fields["vCores"].int64().value_or(resource.vcores());
  return resource;
}

std::string log_url(const core::NodeAddress& node, const ContainerId& container, std::string_view user) {
  return "http://" + node.http + "/node/containerlogs/" + to_string(container) + "/" + percent_encode(user);
}

}  // namespace bobbin::webapp

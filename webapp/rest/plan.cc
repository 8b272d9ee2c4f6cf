#include "webapp/rest/plan.h"

#include <utility>

#include "conf/properties/property_file.h"
#include "scheduler/model/text.h"
#include "webapp/http/call.h"
#include "webapp/page/amounts.h"
#include "webapp/rest/rest.h"
#include "webapp/site.h"

namespace bobbin::webapp {
namespace {

/// `file` and `line` are only for messages. A property that names no file is in the same one as the last.
std::vector<conf::Setting> read_proposed_settings(const Fields& body) {
  constexpr std::size_t kLongestFileName = 256;
  body.allow_only({"property"});
  std::vector<conf::Setting> settings;
  std::string file = "capacity-scheduler.xml";
  for (const Fields& property : body.all("property")) {
    file = property["file"].text().value_or(file).substr(0, kLongestFileName);
    std::optional<std::string> value = property["value"].text();
    if (value && value->empty()) value.reset();
    settings.push_back({.key = std::string(trim(property.required("name").text().value_or(""))),
                        .value = std::move(value),
                        .is_final = property["final"].text() == "true",
                        .origin = {file, property["line"].int32().value_or(property.line())}});
  }
  return settings;
}

void write_sides(Writer& out, const std::optional<std::string>& before, const std::optional<std::string>& after) {
  if (before) out.field("before", *before);
  if (after) out.field("after", *after);
}

void write_planned_changes(Writer& out, const service::Changes& changes) {
  constexpr const char* kFates[] = {"kept", "added", "removed"};
  out.array("keys", changes.keys, [&](const service::KeyChange& change) {
    out.field("key", change.key);
    write_sides(out, change.before, change.after);
  });
  out.array("queues", changes.queues, [&](const scheduler::QueueDiff& queue) {
    out.field("path", queue.path);
    out.field("fate", kFates[static_cast<std::size_t>(queue.fate)]);
    out.array("facts", queue.facts, [&](const scheduler::FactChange& fact) {
      out.field("name", fact.name);
      out.field("partition", fact.label);
      write_sides(out, fact.before, fact.after);
    });
  });
}

void write_planned_owner(Writer& out, const service::Plan::Owner& owner) {
  out.field("application", to_string(owner.id));
  out.field("name", owner.name);
  out.field("user", owner.user);
  out.field("queue", owner.queue);
}

void write_forecast(Writer& out, const service::Plan::Consequences& future, const ResourceTypes& types) {
  const AmountsWriter amounts(out, types);
  out.array("starts", future.starts, [&](const service::Plan::Start& start) {
    write_planned_owner(out, start.application);
    out.field("master", start.gain.master);
    out.field("containers", start.gain.containers);
    amounts.write("size", start.gain.size);
    out.field("containersWithoutChange", start.containers_anyway);
  });
  out.array("preemptions", future.preemptions, [&](const service::Plan::Preemption& each) {
    write_planned_owner(out, each.application);
    out.field("container", to_string(each.container));
    out.field("node", to_string(each.loss.node));
    out.field("master", each.loss.master);
    amounts.write("size", each.loss.size);
    out.field("afterMs", each.loss.after.count());
    out.field("alsoWithoutChange", each.anyway);
  });
  out.field("waiting", future.waiting);
  out.field("waitingWithoutChange", future.waiting_without);
  out.field("settled", future.settled);
}

}  // namespace

void write_plan(Writer& out, const service::Plan& plan) {
  out.field("accepted", plan.accepted());
  out.array("problems", plan.problems, [&](const Problem& problem) {
    out.field("severity", problem.severity == Problem::Severity::kError ? "error" : "warning");
    out.field("file", problem.origin.file.text());
    out.field("line", problem.origin.line);
    out.field("key", problem.key);
    out.field("message", problem.message);
  });
  write_planned_changes(out, plan.changes);
  if (plan.consequences) out.object("forecast", [&] { write_forecast(out, *plan.consequences, plan.resource_types); });
  out.field("text", describe(plan));
}

Outcome post_plan(Call& call) {
  const std::vector<conf::Setting> settings = read_proposed_settings(call.body());
  if (Outcome read = call.check_body(); !read) return read;
  auto answer = [call = call.shared_from_this()](Result<service::Plan> plan) {
    if (!plan) return call->conclude(to_failure(plan.error()));
    call->conclude(call->send_later(kPlanRoot, 0, [plan = std::move(*plan)](Writer& out) { write_plan(out, plan); }));
  };
  call.service.admin().plan(call.caller, settings, call.target.value("all") == "true", std::move(answer));
  return {};
}

}  // namespace bobbin::webapp

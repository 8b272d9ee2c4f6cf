#include "webapp/format/resources.h"
#include "webapp/rest/launch_context.h"
#include "webapp/rest/lookup.h"
#include "webapp/rest/rest.h"
#include "webapp/site.h"

namespace bobbin::webapp {
namespace {

/// Over REST, Hadoop gives an application that names no priority this one, and not its queue's default.
constexpr int32_t kUndefinedPriority = -1;

void read_acls(const Fields& acls, core::Submission& submission) {
  for (const auto& [type, acl] : acls.entries()) {
    if (type == "VIEW_APP") {
      submission.view_acl = acl.text();
    } else if (type == "MODIFY_APP") {
      submission.modify_acl = acl.text();
    } else {
      acls.reject("a map whose keys are VIEW_APP and MODIFY_APP");
    }
  }
}

core::Submission read_submission(const Fields& body, const ResourceTypes& types) {
  core::Submission submission;
  submission.name = body["application-name"].text().value_or(submission.name);
  submission.type = body["application-type"].text().value_or(submission.type);
  submission.tags = body["application-tags"].texts("tag");
  submission.queue = body["queue"].text().value_or(submission.queue);
  submission.priority = body["priority"].int32().value_or(kUndefinedPriority);
  // Likewise, a label that is left out is the default partition, and not the queue's default label.
  submission.label = body["app-node-label-expression"].text().value_or("");
  submission.unmanaged = body["unmanaged-AM"].flag().value_or(false);
  submission.master_requests = {{.size = read_resource(body["resource"], types),
                                 .count = 1,
                                 .label = body["am-container-node-label-expression"].text().value_or("")}};
  submission.max_attempts = body["max-app-attempts"].int32().value_or(0);
  submission.failure_validity = Duration(body["attempt-failures-validity-interval"].int64().value_or(-1));
  submission.keep_containers = body["keep-containers-across-application-attempts"].flag().value_or(false);
  submission.has_reservation = !body["reservation-id"].text().value_or("").empty();

  const Fields spec = body["am-container-spec"];
  read_acls(spec["application-acls"], submission);
  submission.launch = std::make_shared<const core::LaunchContext>(read_launch_context(spec));
  if (const Fields logs = body["log-aggregation-context"]) submission.log_context = read_log_context(logs);
  return submission;
}

Outcome check_submissions_enabled(const Call& call) {
  if (call.site.settings().web.submissions_enabled) return {};
  return Failure{kForbidden, "Submitting over REST is off: see yarn.webapp.enable-rest-app-submissions."};
}

}  // namespace

Outcome post_new_application(Call& call) {
  if (Outcome enabled = check_submissions_enabled(call); !enabled) return enabled;
  const service::NewApplication offer = call.service.client().new_application();
  return call.send({"NewApplication", false}, [&](Writer& out) {
    out.field("application-id", to_string(offer.id));
    ResourceWriter(out, call.site.settings().resources).write("maximum-resource-capability", offer.maximum_allocation);
  });
}

Outcome post_app(Call& call) {
  if (Outcome enabled = check_submissions_enabled(call); !enabled) return enabled;
  const std::string id_text = call.body().required("application-id").text().value_or("");
  core::Submission submission = read_submission(call.body(), call.service.resource_types());
  if (Outcome read = call.check_body(); !read) return read;
  const OrFailure<ApplicationId> id = read_application_id(id_text);
  if (!id) return id.error();
  submission.id = *id;

  auto answer = [call = call.shared_from_this(), id = *id](const Result<void>& submitted) {
    // Hadoop answers every refusal here with 400, even for lack of rights.
    if (!submitted) return call->conclude(Failure{kBadRequest, submitted.error().message});
    call->add_header("Location", call->url() + "/" + to_string(id));
    call->conclude(call->send_status(202));
  };
  call.service.client().submit(call.caller, std::move(submission), std::move(answer));
  return {};
}

}  // namespace bobbin::webapp

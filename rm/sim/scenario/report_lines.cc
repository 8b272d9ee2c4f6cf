#include "rm/sim/scenario/report_lines.h"

#include <algorithm>
#include <iomanip>
#include <map>
#include <sstream>

#include "rm/sim/cluster/sizes.h"
#include "scheduler/model/text.h"

namespace bobbin::sim {
namespace {

std::string sorted_list(std::vector<std::string> items) {
  std::sort(items.begin(), items.end());
  return "[" + join(items, ", ") + "]";
}

std::string_view state_name(service::QueueReport::State state) {
  if (state == service::QueueReport::State::kRunning) return "RUNNING";
  return state == service::QueueReport::State::kStopped ? "STOPPED" : "DRAINING";
}

std::string_view exception_name(ErrorCode code) {
  switch (code) {
    case ErrorCode::kFeatureDisabled:
      return "YARNFeatureNotEnabledException";
    case ErrorCode::kImpersonationDenied:
      return "AuthorizationException";
    case ErrorCode::kInvalidToken:
      return "InvalidToken";
    case ErrorCode::kApplicationNotFound:
      return "ApplicationNotFoundException";
    case ErrorCode::kAttemptNotFound:
      return "ApplicationAttemptNotFoundException";
    case ErrorCode::kContainerNotFound:
      return "ContainerNotFoundException";
    case ErrorCode::kMasterNotRegistered:
      return "ApplicationMasterNotRegisteredException";
    case ErrorCode::kInvalidMasterRequest:
      return "InvalidApplicationMasterRequestException";
    case ErrorCode::kInvalidResourceRequest:
      return "InvalidResourceRequestException";
    case ErrorCode::kInvalidLabelRequest:
      return "InvalidLabelResourceRequestException";
    case ErrorCode::kInvalidBlacklistRequest:
      return "InvalidResourceBlacklistRequestException";
    case ErrorCode::kInvalidContainerRelease:
      return "InvalidContainerReleaseException";
    default:
      return "YarnException";
  }
}

}  // namespace

std::string application_line(const Application& application, const ResourceTypes& types) {
  const service::ApplicationReport report = application.report();
  std::ostringstream line;
  line << application.name() << ' ' << core::name(report.state) << ' ' << core::name(report.final_status);
  if (report.finished != Time()) return line.str();
  const auto usage = [&](const Resource& size) { return report.usage.live ? show_size(size, types) : "-1,-1"; };
  line << " queue=" << report.queue << " priority=" << report.priority << " attempt=" << report.attempt
       << " used=" << usage(report.usage.used) << " reserved=" << usage(report.usage.reserved);
  return line.str();
}

std::string holdings_line(const Application& application, bool by_node) {
  std::map<std::string, int> counts;
  for (const auto& [container, node] : application.containers()) ++counts[by_node ? node->name() : "containers"];
  std::ostringstream line;
  line << application.name() << ' ' << core::name(application.report().state);
  for (const auto& [place, count] : counts) line << ' ' << place << '=' << count;
  return line.str();
}

std::string queue_line(const std::optional<service::QueueReport>& queue) {
  if (!queue) return "none";
  std::vector<std::string> children;
  children.reserve(queue->children.size());
  for (const service::QueueReport& child : queue->children) children.push_back(child.name);
  std::ostringstream line;
  line << queue->path << ' ' << state_name(queue->state) << " capacity=" << two_decimals(queue->capacity * 100)
       << " maximum=" << two_decimals(queue->maximum_capacity * 100)
       << " current=" << two_decimals(queue->current_capacity * 100)
       << " labels=" << sorted_list(queue->accessible_labels) << " children=" << sorted_list(children)
       << " apps=" << queue->applications.size();
  return line.str();
}

Lines rights_lines(const std::vector<service::QueueRights>& rights) {
  Lines lines;
  for (const service::QueueRights& queue : rights) {
    std::vector<std::string> names;
    if (queue.submit) names.emplace_back("SUBMIT_APPLICATIONS");
    if (queue.administer) names.emplace_back("ADMINISTER_QUEUE");
    lines.emplace_back(queue.queue).append(" [").append(join(names, ", ")).append("]");
  }
  std::sort(lines.begin(), lines.end());
  return lines;
}

std::string refusal_line(ErrorCode code) { return "error " + std::string(exception_name(code)); }

std::string two_decimals(double number) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(2) << number;
  return text.str();
}

}  // namespace bobbin::sim

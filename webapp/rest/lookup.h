#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rm/service/reports/report_types.h"
#include "webapp/format/body.h"
#include "webapp/http/call.h"

namespace bobbin::webapp {

// From the text of a request to the things that it names.

OrFailure<ApplicationId> read_application_id(std::string_view text);
/// The application that the call's first parameter names.
OrFailure<service::ApplicationReport> find_application(const Call& call);
/// The node that the call's first parameter names.
OrFailure<service::NodeReport> find_node(const Call& call);
/// The filters of /apps.
OrFailure<service::ApplicationFilter> read_filter(const Call& call);
OrFailure<std::vector<core::AppState>> read_app_states(const Call& call);

/// `memory` and `vCores`, and any type in `resourceInformations`.
Resource read_resource(const Fields& fields, const ResourceTypes& types);

/// Where a node serves a container's logs.
std::string log_url(const core::NodeAddress& node, const ContainerId& container, std::string_view user);

}  // namespace bobbin::webapp

#pragma once

#include "bobbin_types.h"
#include "rm/service/reports/report_types.h"
#include "scheduler/model/resource_types.h"
#include "scheduler/report/quota_report.h"

namespace bobbin::thrift {

idl::NodeReport to_idl(const service::NodeReport& node, const ResourceTypes& types);
/// Leaves out what the caller may not view.
idl::ApplicationReport to_idl(const service::ApplicationReport& report, const ResourceTypes& types);
idl::AttemptReport to_idl(const service::AttemptReport& attempt);
idl::ContainerReport to_idl(const service::ContainerReport& container, const ResourceTypes& types);
/// Its children and applications are only named.
idl::QueueReport to_idl(const service::QueueReport& queue, const ResourceTypes& types);
idl::QuotaUsage to_idl(const scheduler::QuotaUsage& usage, const ResourceTypes& types);

}  // namespace bobbin::thrift

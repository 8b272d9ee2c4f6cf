#pragma once

#include "rm/proto/schema/reports.pb.h"
#include "rm/service/reports/report_types.h"
#include "scheduler/model/resource_types.h"

namespace bobbin::rpc {

void write_application(const proto::ApplicationReportProto::Out& out, const service::ApplicationReport& report,
                       const ResourceTypes& types);
void write_attempt(const proto::ApplicationAttemptReportProto::Out& out, const service::AttemptReport& report);
void write_container(const proto::ContainerReportProto::Out& out, const service::ContainerReport& report,
                     const ResourceTypes& types);
void write_queue(const proto::QueueInfoProto::Out& out, const service::QueueReport& queue, const ResourceTypes& types);

}  // namespace bobbin::rpc

#pragma once

#include "rm/core/cluster.h"
#include "rm/service/reports/report_types.h"

namespace bobbin::service {

NodeReport report_node(const core::Cluster& cluster, core::NodeHandle handle);

}  // namespace bobbin::service

#pragma once

#include "webapp/http/route.h"

namespace bobbin::webapp {

// jmx.cc
Outcome get_jmx(Call& call);

// prometheus.cc
Outcome get_prometheus_metrics(Call& call);

// status.cc
Outcome get_conf(Call& call);
Outcome get_health(Call& call);
Outcome get_is_active(Call& call);

}  // namespace bobbin::webapp

#pragma once

#include "conf/yunikorn/config.h"
#include "conf/yunikorn/findings.h"

namespace bobbin::yunikorn {

/// Refuses the limits and resources that YuniKorn refuses for contradicting one another, and warns where the order of
/// groups matters.
void check_queues(const Queue& root, Findings& findings);

}  // namespace bobbin::yunikorn

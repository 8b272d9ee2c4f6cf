#pragma once

#include "webapp/http/route.h"

namespace bobbin::webapp {

// assets.cc: the files of assets/, which the build puts in the program.
Outcome get_page(Call& call);
Outcome get_asset(Call& call);
Outcome redirect_to_page(Call& call);

// What the page and the `queues` and `apps` commands read. Hadoop's documents are too big to poll on a large cluster,
// and do not say why an application waits. A resource is a list of amounts, in the order of `resourceTypes`.

// queue_summaries.cc
Outcome get_queue_summaries(Call& call);
Outcome get_queue_details(Call& call);

// summaries.cc
Outcome get_app_summaries(Call& call);
Outcome get_node_summaries(Call& call);
Outcome get_history(Call& call);

}  // namespace bobbin::webapp

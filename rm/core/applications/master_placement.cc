#include "rm/core/applications/master_placement.h"

#include <glog/logging.h>

#include <algorithm>

namespace bobbin::core {
namespace {

/// The nodes of the master's partition; or those among them that its requests name, if they name any that exists.
int nodes_open_to_master(const scheduler::Scheduler& scheduler, const MasterNeeds& master) {
  std::set<std::string_view> places;
  for (const ResourceRequest& request : master.requests) {
    if (request.relax_locality && request.place != kAnyHost) places.insert(request.place);
  }
  int named = 0;
  if (!places.empty()) {
    for (const NodeKey key : scheduler.state().nodes.keys()) {
      const scheduler::Node& node = scheduler.node(key);
      named += node.partition == master.partition && (places.contains(node.name) || places.contains(node.rack));
    }
  }
  return named > 0 ? named : scheduler.partitions()[master.partition].nodes;
}

/// Hadoop gives the blacklist up once it covers too much of the cluster, lest the master find no node at all.
bool blacklist_is_affordable(const Cluster& cluster, const Tenancy& tenancy) {
  const double threshold = cluster.settings.master_blacklist_threshold;
  return static_cast<double>(tenancy.bad_nodes.size()) <
         threshold * nodes_open_to_master(cluster.scheduler, tenancy.master);
}

}  // namespace

void ask_for_master(Cluster& cluster, Application& application) {
  const Tenancy& tenancy = application.tenancy;
  std::vector<scheduler::Ask> asks;
  asks.reserve(tenancy.master.requests.size());
  for (const ResourceRequest& request : tenancy.master.requests) {
    asks.push_back({.key = {.id = request.request_id},
                    .place = request.place,
                    .want = {tenancy.master.size, 1, request.relax_locality},
                    .partition = tenancy.master.partition});
  }
  CHECK(cluster.scheduler.ask(application.scheduled, asks)) << "A submission has fewer requests than the limit";

  if (tenancy.bad_nodes.empty()) return;
  std::vector<std::string> bad_nodes(tenancy.bad_nodes.begin(), tenancy.bad_nodes.end());
  if (blacklist_is_affordable(cluster, tenancy)) {
    cluster.scheduler.update_blacklist(application.scheduled, bad_nodes, {});
    application.attempt().hosts_avoided = std::move(bad_nodes);
  } else {
    cluster.scheduler.update_blacklist(application.scheduled, {}, bad_nodes);
  }
}

void note_master_failure(Application& application, const MasterExit& master) {
  const int32_t status = master.exit.status;
  const bool given_by_yarn = status <= exit_status::kAborted && status >= exit_status::kKilledAfterApplicationEnded;
  if (status != exit_status::kSuccess && !given_by_yarn && !master.node_name.empty()) {
    application.tenancy.bad_nodes.insert(master.node_name);
  }
}

}  // namespace bobbin::core

#include "rm/core/nodes/residents.h"

#include <algorithm>

#include "rm/core/containers/container_life.h"
#include "rm/core/prefetch.h"

namespace bobbin::core {
namespace {

/// Takes the container off the list, and gives its entry.
std::optional<Resident> take_resident(std::vector<Resident>& residents, const ContainerId& id) {
  const auto found = std::ranges::find_if(
      residents, [&](const Resident& resident) { return resident.id.number == id.number && resident.id == id; });
  if (found == residents.end()) return std::nullopt;
  const Resident resident = *found;
  residents.erase(found);
  return resident;
}

/// Whether the exit is on its way to a master, whose answer will let the node forget it.
bool is_being_delivered(const Cluster& cluster, NodeHandle node, const ContainerId& id) {
  const AppHandle handle = cluster.find(id.attempt.application);
  if (!handle) return false;
  const MasterNews& news = cluster.applications[handle].tenancy.news;
  const auto matches = [&](const Completion& completion) {
    return completion.node == node && completion.exit.id == id;
  };
  return std::ranges::any_of(news.completed, matches) || std::ranges::any_of(news.told, matches);
}

void note_exit(Cluster& cluster, NodeHandle handle, const ContainerExit& exit, Time now) {
  Node& node = cluster.nodes[handle];
  std::optional<Resident> resident = take_resident(node.running, exit.id);
  if (!resident) resident = take_resident(node.starting, exit.id);
  if (resident && resident->key) {
    on_container_exit(cluster, resident->key, exit, now);
  } else if (resident || !is_being_delivered(cluster, handle, exit.id)) {
    node.orders.forget.push_back(exit.id);
    if (!resident) note_application_on_node(cluster, handle, exit.id.attempt.application);
  }
}

void note_arrival(Cluster& cluster, NodeHandle handle, const ContainerId& id) {
  Node& node = cluster.nodes[handle];
  if (const std::optional<Resident> expected = take_resident(node.starting, id)) {
    node.running.push_back(*expected);
    on_container_launch(cluster, expected->key);
    return;
  }
  const ContainerKey key = cluster.find(id);
  const bool listed_twice = key && cluster.containers[key].node == handle;
  if (listed_twice) return;
  node.running.push_back({id, ContainerKey()});
  node.orders.kill.push_back(id);
  note_application_on_node(cluster, handle, id.attempt.application);
}

/// For the part of a report that is in a new order, or that lacks a container. The node's list keeps its first `kept`.
void match_by_id(Cluster& cluster, NodeHandle handle, std::size_t kept, std::span<const ContainerId> reported,
                 Time now) {
  std::vector<Resident>& running = cluster.nodes[handle].running;
  std::vector<Resident> known(running.begin() + static_cast<std::ptrdiff_t>(kept), running.end());
  running.resize(kept);
  std::ranges::sort(known, {}, &Resident::id);

  std::vector<bool> seen(known.size());
  for (const ContainerId& id : reported) {
    const auto found = std::ranges::lower_bound(known, id, {}, &Resident::id);
    if (found == known.end() || found->id != id) {
      note_arrival(cluster, handle, id);
    } else if (auto mark = seen[found - known.begin()]; !mark) {
      mark = true;
      running.push_back(*found);
    }
  }
  for (std::size_t position = 0; position < known.size(); ++position) {
    const Resident& resident = known[position];
    if (seen[position] || !resident.key) continue;
    on_container_exit(cluster, resident.key, {resident.id, exit_status::kAborted, EndCause::kVanished}, now);
  }
}

}  // namespace

void reconcile_residents(Cluster& cluster, NodeHandle handle, const NodeStatus& status, Time now) {
  const Node& node = cluster.nodes[handle];
  if (node.scheduled) prefetch_line(cluster.scheduler.node(node.scheduled).containers.data());
  if (!node.starting.empty()) prefetch_container(cluster, node.starting.front().key);
  for (const ContainerExit& exit : status.completed) note_exit(cluster, handle, exit, now);

  const std::vector<Resident>& running = node.running;
  const auto same =
      static_cast<std::size_t>(std::ranges::mismatch(running, status.running, {}, &Resident::id).in1 - running.begin());
  const std::span<const ContainerId> rest = status.running.subspan(same);
  if (same < running.size()) {
    match_by_id(cluster, handle, same, rest, now);
  } else {
    for (const ContainerId& id : rest) note_arrival(cluster, handle, id);
  }
}

void write_off_residents(Cluster& cluster, NodeHandle handle) {
  for (Resident& resident : cluster.nodes[handle].running) {
    if (!resident.key) continue;
    cluster.containers.edit(resident.key) = Container();
    cluster.scheduler.forget_container(std::exchange(resident.key, ContainerKey()));
  }
}

void note_application_on_node(Cluster& cluster, NodeHandle handle, const ApplicationId& id) {
  Node& node = cluster.nodes[handle];
  const AppHandle application = cluster.find(id);
  if (!application || !cluster.applications[application].scheduled) {
    node.orders.clean.push_back(id);
  } else if (cluster.applications[application].tenancy.ran_on.insert(handle)) {
    ++node.applications;
  }
}

}  // namespace bobbin::core

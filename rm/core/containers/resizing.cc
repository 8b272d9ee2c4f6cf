#include "rm/core/containers/resizing.h"

#include <utility>

#include "rm/core/containers/container_life.h"

namespace bobbin::core {
namespace {

Resize& resize_of(Cluster& cluster, ContainerKey key) {
  const Resource& size = cluster.scheduler.container(key).size;
  cluster.containers.edit(key).resized = true;
  return cluster.resizes.try_emplace(key, Resize{size, size}).first->second;
}

void note_new_size(Cluster& cluster, ContainerKey key, ResizeKind kind, Time now) {
  Resize& resize = resize_of(cluster, key);
  const Resource& size = cluster.scheduler.container(key).size;
  Application& application = cluster.applications[cluster.containers[key].application];
  application.meter.change(size - std::exchange(resize.metered, size), now);
  if (!std::exchange(resize.untold, kind)) application.tenancy.news.resized.push_back(key);
}

void tell_node_of_size(Cluster& cluster, ContainerKey key) {
  cluster.nodes[cluster.containers[key].node].orders.resize.push_back(cluster.scheduler.container(key).id);
}

}  // namespace

void request_increase(Cluster& cluster, ContainerKey key, const Resource& size, Time now) {
  if (size == resize_of(cluster, key).metered) {
    // Asking for the present size withdraws an earlier request.
    cluster.scheduler.shrink_container(key, size);
  } else {
    cluster.scheduler.grow_container(key, size);
    absorb_scheduler_events(cluster, now);
  }
}

void decrease(Cluster& cluster, ContainerKey key, const Resource& size, Time now) {
  Resize& resize = resize_of(cluster, key);
  resize.confirmed = size;
  cluster.timers.increase_use.stop(key);
  cluster.scheduler.shrink_container(key, size);
  note_new_size(cluster, key, ResizeKind::kDecrease, now);
}

std::optional<ResizeKind> announce_resize(Cluster& cluster, AppHandle application, ContainerKey key, Time now) {
  Container& container = cluster.containers.edit(key);
  if (container.application != application || !container.resized) return std::nullopt;
  const std::optional<ResizeKind> kind = std::exchange(resize_of(cluster, key).untold, std::nullopt);
  if (!kind) return std::nullopt;

  ++container.version;
  if (kind == ResizeKind::kDecrease || cluster.settings.auto_update_containers) {
    tell_node_of_size(cluster, key);
  } else {
    cluster.timers.increase_use.start(key, now + cluster.settings.allocation_expiry);
  }
  return kind;
}

void on_container_grown(Cluster& cluster, ContainerKey key, Time now) {
  note_new_size(cluster, key, ResizeKind::kIncrease, now);
}

void confirm_size(Cluster& cluster, ContainerKey key, const Resource& size) {
  Resize& resize = resize_of(cluster, key);
  const Resource& granted = cluster.scheduler.container(key).size;
  resize.confirmed = max_each(resize.confirmed, min_each(size, granted));
  if (resize.confirmed == granted) cluster.timers.increase_use.stop(key);
  // The master used the token of an increase that has been undone since.
  if (!size.fits_in(granted)) tell_node_of_size(cluster, key);
}

void take_back_increase(Cluster& cluster, ContainerKey key, Time now) {
  const Resource confirmed = resize_of(cluster, key).confirmed;
  decrease(cluster, key, confirmed, now);
}

void drop_resize(Cluster& cluster, ContainerKey key) {
  cluster.containers.edit(key).resized = false;
  cluster.resizes.erase(key);
  cluster.timers.increase_use.stop(key);
}

}  // namespace bobbin::core

#include "scheduler/queues/queue_tree.h"

#include <algorithm>

namespace bobbin::scheduler {

std::vector<QueueKey> QueueTree::subtree(QueueKey top) const {
  std::vector<QueueKey> keys;
  for (std::vector<QueueKey> waiting{top}; !waiting.empty();) {
    keys.push_back(waiting.back());
    waiting.pop_back();
    const std::vector<QueueKey>& children = queues_[keys.back()].children;
    waiting.insert(waiting.end(), children.rbegin(), children.rend());
  }
  return keys;
}

FoundQueue QueueTree::find(std::string_view name) const {
  if (const auto found = by_path_.find(name); found != by_path_.end()) return {.key = found->second};
  const auto found = by_short_name_.find(name);
  if (found == by_short_name_.end()) return {};
  if (found->second.size() > 1) return {.ambiguous = true};
  return {.key = found->second.front()};
}

QueueKey QueueTree::add(Queue queue) {
  const QueueKey key = queues_.add(std::move(queue));
  by_path_[queues_[key].path] = key;
  by_short_name_[queues_[key].name].push_back(key);
  return key;
}

void QueueTree::forget_name(QueueKey key) {
  const Queue& queue = queues_[key];
  // After a conversion the path already belongs to the successor.
  if (const auto found = by_path_.find(queue.path); found != by_path_.end() && found->second == key) {
    by_path_.erase(found);
  }
  auto& namesakes = by_short_name_[queue.name];
  namesakes.erase(std::remove(namesakes.begin(), namesakes.end(), key), namesakes.end());
  if (namesakes.empty()) by_short_name_.erase(queue.name);
}

void QueueTree::finish_draining(QueueKey leaf, const QueueLoad& load) {
  for (QueueKey key = leaf; key; key = queues_[key].parent) {
    QueueState& state = queues_[key].state;
    if (state == QueueState::kDraining && load.applications(key) == 0) state = QueueState::kStopped;
  }
}

void QueueTree::resume_draining(QueueKey leaf) {
  for (QueueKey key = leaf; key && queues_[key].state == QueueState::kStopped; key = queues_[key].parent) {
    queues_[key].state = QueueState::kDraining;
  }
}

}  // namespace bobbin::scheduler

#include "rm/core/applications/queue_counters.h"

namespace bobbin::core {

void QueueCounters::add(std::string_view path, Counter counter, int64_t change) {
  for (std::size_t end = path.size(); end != std::string_view::npos; end = path.rfind('.')) {
    path = path.substr(0, end);
    by_path_[std::string(path)].*counter += change;
  }
}

AppCounters QueueCounters::operator[](std::string_view path) const {
  const auto found = by_path_.find(path);
  return found == by_path_.end() ? AppCounters() : found->second;
}

void QueueCounters::prune(const scheduler::QueueTree& tree) {
  if (by_path_.size() <= 2 * tree.bound()) return;
  boost::unordered::erase_if(by_path_, [&](const auto& entry) {
    return entry.second.pending + entry.second.running == 0 && !tree.find(entry.first).key;
  });
}

}  // namespace bobbin::core

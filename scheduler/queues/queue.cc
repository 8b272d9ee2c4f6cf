#include "scheduler/queues/queue.h"

namespace bobbin::scheduler {

QueueCapacity& QueueCapacities::add(PartitionKey partition) {
  if (QueueCapacity* row = find(partition)) return *row;
  if (partition.index >= places_.size()) places_.resize(partition.index + 1);
  rows_.push_back({.partition = partition});
  places_[partition.index] = static_cast<uint16_t>(rows_.size());
  return rows_.back();
}

float Queue::user_weight(std::string_view user) const {
  const auto found = user_weights->find(user);
  return found == user_weights->end() ? 1.0F : found->second;
}

int64_t Queue::lifetime_for(int64_t requested_s) const {
  if (requested_s <= 0) return default_lifetime_s;
  return max_lifetime_s > 0 ? std::min(requested_s, max_lifetime_s) : requested_s;
}

std::string_view Queue::priority_acl_text() const {
  const SettingText* text = settings->text("acl_application_max_priority");
  return text != nullptr ? std::string_view(text->value) : "*";
}

}  // namespace bobbin::scheduler

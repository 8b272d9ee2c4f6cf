#include "webapp/page/queue_settings.h"

#include <algorithm>

#include "scheduler/model/text.h"
#include "webapp/format/numbers.h"
#include "webapp/snapshot/queues.h"

namespace bobbin::webapp {
namespace {

std::string short_decimal(float number) {
  std::string text = decimal(number);
  if (text.ends_with(".0")) text.resize(text.size() - 2);
  return text;
}

std::string vector_text(const CapacityVector& vector, const ResourceTypes& types) {
  if (vector.empty()) return "0";
  std::vector<std::string> entries(vector.size);
  for (std::size_t type = 0; type < vector.size; ++type) entries[type] = vector_entry(vector, type);
  const bool uniform = std::ranges::count(entries, entries.front()) == vector.size;
  if (uniform && vector.units[0] != CapacityUnit::kAbsolute) return entries.front();
  for (std::size_t type = 0; type < vector.size; ++type) entries[type].insert(0, types.list[type].name + "=");
  return "[" + join(entries, ", ") + "]";
}

/// A maximum of nothing is no maximum.
std::string maximum_text(const CapacityVector& vector, const ResourceTypes& types) {
  return vector.amounts == CapacityVector().amounts ? "100.0%" : vector_text(vector, types);
}

std::string acl_text(const Acl& acl) { return acl == Acl() ? "nobody beyond those of its parents" : acl.text(); }
std::string lifetime_text(int64_t seconds) { return seconds > 0 ? std::to_string(seconds) + " s" : "no limit"; }
std::string truth(bool flag) { return flag ? "true" : "false"; }

std::vector<EffectiveSetting> leaf_settings(const scheduler::Queue& leaf) {
  return {{"minimum-user-limit-percent", short_decimal(leaf.user_limit_percent)},
          {"user-limit-factor", short_decimal(leaf.user_limit_factor)},
          {"maximum-am-resource-percent", short_decimal(leaf.max_am_percent)},
          {"maximum-applications", std::to_string(leaf.max_applications)},
          {"default-application-priority", std::to_string(leaf.default_priority)},
          {"maximum-application-lifetime", lifetime_text(leaf.max_lifetime_s)},
          {"default-application-lifetime", lifetime_text(leaf.default_lifetime_s)},
          {"default-node-label-expression", leaf.default_label.value_or("")}};
}

}  // namespace

std::vector<EffectiveSetting> effective_settings(const scheduler::QueueTree& tree, QueueKey key) {
  const scheduler::Queue& queue = tree[key];
  const ResourceTypes& types = tree.spec().resource_types;
  const scheduler::QueueCapacity& capacity = queue.capacity(kDefaultPartition);
  const std::string_view order =
      queue.is_leaf() ? bobbin::to_string(queue.app_order) : bobbin::to_string(queue.child_order);
  std::vector<EffectiveSetting> settings{
      {"state", std::string(bobbin::to_string(queue.state))},
      {"capacity", vector_text(capacity.vector, types)},
      {"maximum-capacity", maximum_text(capacity.maximum_vector, types)},
      {"ordering-policy", std::string(order)},
      {"priority", std::to_string(queue.priority)},
      {"max-parallel-apps",
       queue.max_parallel_apps == kNoAppLimit ? "no limit" : std::to_string(queue.max_parallel_apps)},
      {"maximum-allocation", types.describe(queue.maximum_allocation)},
      {"accessible-node-labels", join(queue.accessible_labels, ",")},
      {"acl_submit_applications", acl_text(queue.submit_acl)},
      {"acl_administer_queue", acl_text(queue.administer_acl)},
      {"disable_preemption", truth(queue.preemption_disabled)}};
  if (queue.is_leaf()) std::ranges::move(leaf_settings(queue), std::back_inserter(settings));

  const auto known = static_cast<std::ptrdiff_t>(settings.size());
  for (const SettingText& text : queue.settings->texts) {
    const auto end = settings.begin() + known;
    if (const auto setting = std::ranges::find(settings.begin(), end, text.name(), &EffectiveSetting::name);
        setting != end) {
      setting->written = &text;
    } else {
      settings.push_back({std::string(text.name()), text.value, &text});
    }
  }
  return settings;
}

}  // namespace bobbin::webapp

#include "scheduler/model/queue_spec.h"

#include <algorithm>
#include <iterator>
#include <span>

namespace bobbin {
namespace {

const QueueSettings kNoSettings;
const PartitionSettings kNoPartitionSettings;

template <auto... kFields, typename Settings>
void fill_fields(Settings& settings, const Settings& fallback) {
  const auto fill = [](auto& field, const auto& other) {
    if (!field) field = other;
  };
  (fill(settings.*kFields, fallback.*kFields), ...);
}

}  // namespace

std::string_view to_string(QueueState state) {
  constexpr std::array<std::string_view, 3> kNames{"RUNNING", "DRAINING", "STOPPED"};
  return kNames[static_cast<std::size_t>(state)];
}

std::string_view to_string(ChildOrder order) {
  return order == ChildOrder::kUtilization ? "utilization" : "priority-utilization";
}

std::string_view to_string(AppOrder order) {
  constexpr std::array<std::string_view, 4> kNames{"fifo", "fair", "fifo-with-partitions", "fifo-for-pending-apps"};
  return kNames[static_cast<std::size_t>(order)];
}

CapacityVector CapacityVector::uniform(float amount, CapacityUnit unit, std::size_t types) {
  CapacityVector vector{.size = static_cast<uint8_t>(types)};
  std::fill_n(vector.amounts.begin(), types, amount);
  std::fill_n(vector.units.begin(), types, unit);
  return vector;
}

std::optional<CapacityUnit> CapacityVector::single_unit() const {
  if (empty() || std::ranges::count(std::span(units).first(size), units[0]) != size) return std::nullopt;
  return units[0];
}

const SettingText* QueueSettings::text(std::string_view name) const {
  const auto found = std::ranges::lower_bound(texts, name, {}, &SettingText::name);
  return found != texts.end() && found->name() == name ? &*found : nullptr;
}

bool QueueSettings::defective() const {
  return std::ranges::any_of(texts, [](const SettingText& text) { return !text.defect.empty(); });
}

const PartitionSettings& QueueSettings::partition(std::string_view label) const {
  const auto found = partitions.find(label);
  return found == partitions.end() ? kNoPartitionSettings : found->second;
}

void QueueSettings::fill_from(const QueueSettings& fallback) {
  using P = PartitionSettings;
  using Q = QueueSettings;
  for (const auto& [label, settings] : fallback.partitions) {
    fill_fields<&P::capacity, &P::maximum, &P::max_am_percent>(partitions[label], settings);
  }
  for (const auto quotas : {&Q::user_quotas, &Q::group_quotas}) {
    for (const auto& [name, quota] : fallback.*quotas) {
      fill_fields<&Quota::max_resources, &Quota::max_applications>((this->*quotas)[name], quota);
    }
  }
  // One key sets either order.
  if (!child_order && !app_order) fill_fields<&Q::child_order, &Q::app_order>(*this, fallback);
  fill_fields<&Q::accessible_labels, &Q::default_label, &Q::state, &Q::priority, &Q::allow_zero_capacity_sum,
              &Q::size_based_weight, &Q::exclusive_partitions, &Q::user_limit_percent, &Q::user_limit_factor,
              &Q::max_applications, &Q::max_parallel_apps, &Q::max_lifetime_s, &Q::default_lifetime_s,
              &Q::default_priority, &Q::submit_acl, &Q::administer_acl, &Q::priority_acls, &Q::maximum_allocation,
              &Q::maximum_allocation_mb, &Q::maximum_allocation_vcores, &Q::preemption_disabled,
              &Q::intra_queue_preemption_disabled, &Q::flexible_max_queues, &Q::auto_removal,
              &Q::borrowing_obeys_limits>(*this, fallback);

  std::vector<SettingText> merged;
  std::ranges::set_union(texts, fallback.texts, std::back_inserter(merged), {}, &SettingText::name, &SettingText::name);
  texts = std::move(merged);
}

std::string setting_key(std::string_view path, std::string_view name) {
  std::string key;
  key.reserve(kCapacityPrefix.size() + path.size() + 1 + name.size());
  key.append(kCapacityPrefix).append(path).append(1, '.').append(name);
  return key;
}

std::string partition_setting(std::string_view label, std::string_view name) {
  if (label.empty()) return std::string(name);
  return std::string("accessible-node-labels.").append(label).append(".").append(name);
}

const QueueSettings& QueueSpec::template_of(TemplateKind kind) const {
  const auto found = templates.find(kind);
  return found == templates.end() ? kNoSettings : found->second;
}

}  // namespace bobbin

#include "conf/capacity/queue_keys.h"

#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>

#include "conf/capacity/quota_values.h"
#include "conf/properties/values.h"
#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

using Stored = Result<void, std::string>;

template <typename Value>
Stored assign(std::optional<Value>& field, Parsed<Value> parsed) {
  if (!parsed) return parsed.error();
  field = std::move(*parsed);
  return {};
}

template <typename Number>
Parsed<Number> parse_number(std::string_view text) {
  if constexpr (std::is_floating_point_v<Number>) {
    if (const std::optional<float> number = parse_float(text)) return *number;
    return std::string("is not a number");
  } else {
    const std::optional<int64_t> number = parse_integer(text);
    if (!number) return std::string("is not a whole number");
    if (!std::in_range<Number>(*number)) return std::string("is out of range; the most is 2,147,483,647");
    return static_cast<Number>(*number);
  }
}

template <auto kField>
Stored store_number(SettingInput& input) {
  auto& field = input.settings.*kField;
  return assign(field, parse_number<typename std::remove_reference_t<decltype(field)>::value_type>(input.text));
}

template <auto kField>
Stored store_flag(SettingInput& input) {
  input.settings.*kField = parse_boolean(input.text);
  if (!(input.settings.*kField)) input.remarks.push_back(quote(input.text) + " is not true or false, and is ignored");
  return {};
}

template <auto kField>
Stored store_acl(SettingInput& input) {
  input.settings.*kField = Acl::parse(input.text);
  if (std::string remark = remark_on_acl(input.text); !remark.empty()) input.remarks.push_back(std::move(remark));
  return {};
}

Stored store_nothing(SettingInput&) { return {}; }

PartitionSettings& partition_of(SettingInput& input) { return input.settings.partitions[std::string(input.subject)]; }

Parsed<CapacityValue> capacity_of(SettingInput& input, CapacityRole role) {
  return parse_capacity(input.text, role, input.spec.resource_types, input.spec.legacy_queue_mode, input.remarks);
}

Stored store_capacity(SettingInput& input) {
  return assign(partition_of(input).capacity, capacity_of(input, CapacityRole::kMinimum));
}

Stored store_maximum(SettingInput& input) {
  const CapacityRole role = input.subject.empty() ? CapacityRole::kMaximum : CapacityRole::kLabelMaximum;
  return assign(partition_of(input).maximum, capacity_of(input, role));
}

Stored store_am_percent(SettingInput& input) {
  const Parsed<float> fraction = parse_number<float>(input.text);
  if (fraction && looks_like_percentage(*fraction)) input.remarks.push_back(remark_on_large_fraction(input.text));
  return assign(partition_of(input).max_am_percent, fraction);
}

Stored store_labels(SettingInput& input) {
  std::vector<std::string> labels = split_list(input.text, ",");
  std::ranges::sort(labels);
  labels.erase(std::ranges::unique(labels).begin(), labels.end());
  if (std::ranges::binary_search(labels, "*")) labels = {"*"};
  input.settings.accessible_labels = std::move(labels);
  return {};
}

Stored store_default_label(SettingInput& input) {
  input.settings.default_label = trim(input.text);
  return {};
}

Stored store_exclusive_partitions(SettingInput& input) {
  input.settings.exclusive_partitions = split_list(input.text, ",");
  return {};
}

Stored store_state(SettingInput& input) {
  const std::string state = to_lower(input.text);
  if (state != "running" && state != "stopped") {
    return std::string("is not RUNNING or STOPPED") + (trim(state) != state ? ", with no white space around it" : "");
  }
  input.settings.state = state == "running" ? QueueState::kRunning : QueueState::kStopped;
  return {};
}

Stored store_order(SettingInput& input) {
  constexpr std::string_view kPackage = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.policy.";
  constexpr std::array<std::pair<AppOrder, std::string_view>, 4> kClasses{
      {{AppOrder::kFifo, "FifoOrderingPolicy"},
       {AppOrder::kFair, "FairOrderingPolicy"},
       {AppOrder::kFifoWithPartitions, "FifoOrderingPolicyWithExclusivePartitions"},
       {AppOrder::kFifoForPendingApps, "FifoOrderingPolicyForPendingApps"}}};
  const std::string_view name = trim(input.text);
  for (const auto& [order, class_name] : kClasses) {
    if (name == to_string(order) || (name.starts_with(kPackage) && name.substr(kPackage.size()) == class_name)) {
      input.settings.app_order = order;
    }
  }
  for (const ChildOrder order : {ChildOrder::kUtilization, ChildOrder::kPriorityUtilization}) {
    if (name == to_string(order)) input.settings.child_order = order;
  }
  if (input.settings.app_order || input.settings.child_order) return {};
  return std::string(
      "is not an ordering policy; a leaf takes fifo, fair, fifo-with-partitions or fifo-for-pending-apps, and a parent "
      "utilization or priority-utilization. Custom classes are not supported");
}

Stored store_user_weight(SettingInput& input) {
  const Parsed<float> weight = parse_number<float>(input.text);
  if (!weight) return weight.error();
  input.settings.user_weights.emplace(input.subject, *weight);
  return {};
}

Stored store_priority_acls(SettingInput& input) {
  return assign(input.settings.priority_acls,
                parse_priority_acls(input.text, input.spec.max_app_priority, input.remarks));
}

Stored store_allocation(SettingInput& input) {
  if (input.text.empty()) return {};
  return assign(input.settings.maximum_allocation, parse_allocation(input.text, input.spec.resource_types));
}

template <auto kQuotas>
Stored store_quota_resources(SettingInput& input) {
  return assign((input.settings.*kQuotas)[std::string(input.subject)].max_resources,
                parse_quota_resources(input.text, input.spec.resource_types));
}

template <auto kQuotas>
Stored store_quota_applications(SettingInput& input) {
  const Parsed<int32_t> count = parse_number<int32_t>(input.text);
  if (count && *count < 0) return std::string("is negative; write a count, or 0 for no limit");
  return assign((input.settings.*kQuotas)[std::string(input.subject)].max_applications, count);
}

Stored refuse_reservable(SettingInput& input) {
  if (parse_boolean(input.text) != true) return {};
  return std::string("turns on the reservation system, which is not supported; remove the key");
}

Stored check_management_policy(SettingInput& input) {
  if (input.text ==
      "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.queuemanagement."
      "GuaranteedOrZeroCapacityOverTimePolicy") {
    return {};
  }
  return std::string("is not supported; remove the key to use GuaranteedOrZeroCapacityOverTimePolicy");
}

using Q = QueueSettings;

constexpr std::array<QueueKeyRule, 3> kPartitionRules{
    {{"capacity", KeyScope::kEveryQueue, store_capacity},
     {"maximum-capacity", KeyScope::kEveryQueue, store_maximum},
     {"maximum-am-resource-percent", KeyScope::kLeavesButChecked, store_am_percent}}};

constexpr QueueKeyRule kUserWeightRule{"weight", KeyScope::kEveryQueue, store_user_weight};

template <auto kQuotas>
constexpr std::array<QueueKeyRule, 2> kQuotaRules{
    {{"maximum-resources", KeyScope::kEveryQueue, store_quota_resources<kQuotas>},
     {"maximum-applications", KeyScope::kEveryQueue, store_quota_applications<kQuotas>}}};

constexpr auto kQueueRules = std::to_array<QueueKeyRule>({
    // The lists of children are read before any other key, because they say which queues are leaves.
    {"queues", KeyScope::kEveryQueue, store_nothing},
    {"state", KeyScope::kEveryQueue, store_state},
    {"priority", KeyScope::kEveryQueue, store_number<&Q::priority>},
    {"allow-zero-capacity-sum", KeyScope::kParents, store_flag<&Q::allow_zero_capacity_sum>},
    {"accessible-node-labels", KeyScope::kEveryQueue, store_labels},
    {"default-node-label-expression", KeyScope::kEveryQueue, store_default_label},
    {"borrowing-obeys-limits", KeyScope::kEveryQueue, store_flag<&Q::borrowing_obeys_limits>},

    {"ordering-policy", KeyScope::kEveryQueue, store_order},
    {"ordering-policy.fair.enable-size-based-weight", KeyScope::kLeaves, store_flag<&Q::size_based_weight>},
    {"ordering-policy.exclusive-enforced-partitions", KeyScope::kLeaves, store_exclusive_partitions},

    {"minimum-user-limit-percent", KeyScope::kLeaves, store_number<&Q::user_limit_percent>},
    {"user-limit-factor", KeyScope::kLeaves, store_number<&Q::user_limit_factor>},
    {"maximum-applications", KeyScope::kLeaves, store_number<&Q::max_applications>},
    {"max-parallel-apps", KeyScope::kEveryQueue, store_number<&Q::max_parallel_apps>},
    {"maximum-application-lifetime", KeyScope::kEveryQueue, store_number<&Q::max_lifetime_s>},
    {"default-application-lifetime", KeyScope::kEveryQueue, store_number<&Q::default_lifetime_s>},
    {"default-application-priority", KeyScope::kLeaves, store_number<&Q::default_priority>},

    {"acl_submit_applications", KeyScope::kEveryQueue, store_acl<&Q::submit_acl>},
    {"acl_administer_queue", KeyScope::kEveryQueue, store_acl<&Q::administer_acl>},
    {"acl_application_max_priority", KeyScope::kLeaves, store_priority_acls},

    {"maximum-allocation", KeyScope::kEveryQueue, store_allocation},
    {"maximum-allocation-mb", KeyScope::kEveryQueue, store_number<&Q::maximum_allocation_mb>},
    {"maximum-allocation-vcores", KeyScope::kEveryQueue, store_number<&Q::maximum_allocation_vcores>},
    {"disable_preemption", KeyScope::kEveryQueue, store_flag<&Q::preemption_disabled>},
    {"intra-queue-preemption.disable_preemption", KeyScope::kEveryQueue,
     store_flag<&Q::intra_queue_preemption_disabled>},

    {"auto-create-child-queue.enabled", KeyScope::kEveryQueue, store_flag<&Q::legacy_creation>},
    {"auto-create-child-queue.max-queues", KeyScope::kParents, store_number<&Q::legacy_max_queues>},
    {"auto-create-child-queue.fail-on-exceeding-parent-capacity", KeyScope::kParents,
     store_flag<&Q::legacy_fail_when_full>},
    {"auto-create-child-queue.management-policy", KeyScope::kParents, check_management_policy},
    {"auto-queue-creation-v2.enabled", KeyScope::kEveryQueue, store_flag<&Q::flexible_creation>},
    {"auto-queue-creation-v2.max-queues", KeyScope::kParents, store_number<&Q::flexible_max_queues>},
    {"auto-queue-creation-v2.maximum-queue-depth", KeyScope::kParents, store_number<&Q::flexible_max_depth>},
    {"auto-queue-creation-v2.queue-auto-removal.enable", KeyScope::kEveryQueue, store_flag<&Q::auto_removal>},

    {"reservable", KeyScope::kEveryQueue, refuse_reservable},
    {"multi-node-sorting.policy", KeyScope::kNoQueue, store_nothing},
    {"acl_submit_reservations", KeyScope::kNoQueue, store_nothing},
    {"acl_administer_reservations", KeyScope::kNoQueue, store_nothing},
    {"acl_list_reservations", KeyScope::kNoQueue, store_nothing},
    {"average-capacity", KeyScope::kNoQueue, store_nothing},
    {"instantaneous-max-capacity", KeyScope::kNoQueue, store_nothing},
    {"reservation-agent", KeyScope::kNoQueue, store_nothing},
    {"reservation-enforcement-window", KeyScope::kNoQueue, store_nothing},
    {"reservation-move-on-expiry", KeyScope::kNoQueue, store_nothing},
    {"reservation-planner", KeyScope::kNoQueue, store_nothing},
    {"reservation-policy", KeyScope::kNoQueue, store_nothing},
    {"reservation-window", KeyScope::kNoQueue, store_nothing},
    {"show-reservations-as-queues", KeyScope::kNoQueue, store_nothing},
});

constexpr std::array<std::pair<TemplateKind, std::string_view>, 4> kTemplateMarkers{
    {{TemplateKind::kLegacyLeaf, ".leaf-queue-template."},
     {TemplateKind::kCommon, ".auto-queue-creation-v2.template."},
     {TemplateKind::kLeaf, ".auto-queue-creation-v2.leaf-template."},
     {TemplateKind::kParent, ".auto-queue-creation-v2.parent-template."}}};

/// The rule with the longest name that `key` ends with, after a dot.
const QueueKeyRule* rule_ending(std::string_view key, std::span<const QueueKeyRule> rules) {
  const QueueKeyRule* best = nullptr;
  for (const QueueKeyRule& rule : rules) {
    const bool matches =
        key.size() > rule.name.size() && key[key.size() - rule.name.size() - 1] == '.' && key.ends_with(rule.name);
    if (matches && (best == nullptr || rule.name.size() > best->name.size())) best = &rule;
  }
  return best;
}

/// Splits "OWNER.user-quota.SUBJECT.NAME", given that marker. The subject may hold dots.
std::optional<QueueKeyParts> split_quota(std::string_view key, std::string_view marker,
                                         std::span<const QueueKeyRule> rules) {
  const std::size_t at = key.find(marker);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = key.substr(at + marker.size());
  const QueueKeyRule* rule = rule_ending(rest, rules);
  if (rule == nullptr || rest.size() == rule->name.size() + 1) return std::nullopt;
  return QueueKeyParts{.path = key.substr(0, at),
                       .rule = rule,
                       .subject = trim(rest.substr(0, rest.size() - rule->name.size() - 1)),
                       .quota = true};
}

/// Splits "OWNER.NAME", where the owner is a queue or a template, and goes into `path`.
std::optional<QueueKeyParts> split_setting(std::string_view key) {
  constexpr std::string_view kLabels = ".accessible-node-labels.";
  constexpr std::string_view kUsers = ".user-settings.";
  constexpr std::string_view kWeight = ".weight";
  if (const std::size_t at = key.find(kLabels); at != std::string_view::npos) {
    const std::string_view rest = key.substr(at + kLabels.size());
    QueueKeyParts parts{.path = key.substr(0, at), .subject = rest.substr(0, rest.find('.')), .labelled = true};
    const QueueKeyRule* rule = rule_ending(rest, kPartitionRules);
    if (rule != nullptr && parts.subject.size() + 1 + rule->name.size() == rest.size() && !parts.subject.empty()) {
      parts.rule = rule;
    }
    return parts;
  }
  if (key.find("quota.") != std::string_view::npos) {
    if (auto parts = split_quota(key, ".user-quota.", kQuotaRules<&Q::user_quotas>)) return parts;
    if (auto parts = split_quota(key, ".group-quota.", kQuotaRules<&Q::group_quotas>)) return parts;
  }
  if (const std::size_t at = key.ends_with(kWeight) ? key.find(kUsers) : key.npos; at != key.npos) {
    const std::string_view rest = key.substr(at + kUsers.size());
    if (rest.size() > kWeight.size()) {
      return QueueKeyParts{
          .path = key.substr(0, at), .rule = &kUserWeightRule, .subject = rest.substr(0, rest.size() - kWeight.size())};
    }
  }
  const QueueKeyRule* rule = rule_ending(key, kPartitionRules);
  if (rule == nullptr) rule = rule_ending(key, kQueueRules);
  if (rule == nullptr) return std::nullopt;
  return QueueKeyParts{.path = key.substr(0, key.size() - rule->name.size() - 1), .rule = rule};
}

}  // namespace

std::optional<QueueKeyParts> split_queue_key(std::string_view key) {
  std::optional<QueueKeyParts> parts = split_setting(key);
  std::size_t owner_size = parts ? parts->path.size() : 0;
  std::size_t first_marker = std::string_view::npos;
  const bool has_marker = key.find("plate.") != std::string_view::npos;
  for (const auto& [kind, marker] : std::span(kTemplateMarkers).first(has_marker ? kTemplateMarkers.size() : 0)) {
    const std::size_t at = key.find(marker);
    if (at >= first_marker) continue;
    first_marker = at;
    owner_size = at + marker.size() - 1;
    parts = split_setting(key);
    if (!parts || parts->path.size() != owner_size) parts = QueueKeyParts();
    parts->path = key.substr(0, at);
    parts->template_kind = kind;
  }
  if (parts) parts->name = key.substr(owner_size + 1);
  return parts;
}

std::vector<std::string_view> queue_setting_names() {
  std::vector<std::string_view> names{kUserWeightRule.name};
  const auto add = [&names](std::span<const QueueKeyRule> rules) {
    for (const QueueKeyRule& rule : rules) {
      if (rule.scope != KeyScope::kNoQueue) names.push_back(rule.name);
    }
  };
  add(kPartitionRules);
  add(kQueueRules);
  return names;
}

}  // namespace bobbin::conf

#include "scheduler/plan/queue_diff.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>
#include <utility>

#include "scheduler/limits/user_limit.h"
#include "scheduler/model/text.h"
#include "scheduler/queues/blame.h"

namespace bobbin::scheduler {
namespace {

/// Null if there is none.
const Queue* queue_at(const QueueTree& tree, const std::string& path) {
  const QueueKey key = tree.find(path).key;
  return key && tree[key].path == path ? &tree[key] : nullptr;
}

/// Whether all that `add_capacities` shows is the same, which for most queues it is.
bool same_capacities(const Queue& before, const Queue& after, PartitionKey partition) {
  const auto inputs = [&](const Queue& queue) {
    const QueueCapacity& row = queue.capacity(partition);
    return std::tie(queue.kind, queue.user_limit_factor, row.partition, row.absolute_capacity, row.absolute_maximum,
                    row.max_am_percent, row.effective_min, row.effective_max);
  };
  return inputs(before) == inputs(after);
}

/// A part of a partition, in hundredths of a percent and in resources.
using Portion = std::pair<int64_t, Resource>;

Portion portion(float fraction, const Resource& amount) {
  return {std::isfinite(fraction) ? std::llround(static_cast<double>(fraction) * 10'000) : 0, amount};
}

std::string spell_count(int32_t count) { return count == kNoAppLimit ? "no limit" : with_thousands(count); }
std::string spell_lifetime(int64_t seconds) { return seconds > 0 ? with_thousands(seconds) + " s" : "no limit"; }
std::string spell_switch(bool disabled) { return disabled ? "off" : "on"; }
std::string spell_acl(const Acl& acl) { return acl == Acl() ? "only those of its parents" : quote(acl.text()); }
std::string spell_names(const std::vector<std::string>& names) { return names.empty() ? "none" : join(names, ", "); }

std::string spell_weights(const UserWeights& weights) {
  std::vector<std::string> entries;
  entries.reserve(weights.size());
  for (const auto& [user, weight] : weights) entries.push_back(quote(user).append(" ").append(show_number(weight)));
  return spell_names(entries);
}

std::string spell_quotas(const Quotas& quotas, const ResourceTypes& types) {
  std::vector<std::string> entries;
  for (const auto& [holder, quota] : quotas) {
    std::string& entry = entries.emplace_back(quote(holder));
    for (std::size_t type = 0; quota.max_resources && type < types.size(); ++type) {
      const int64_t amount = (*quota.max_resources)[type];
      if (amount != kMaxAmount) entry.append(" ").append(types.list[type].name).append("=") += std::to_string(amount);
    }
    if (quota.max_applications) entry.append(" applications=") += std::to_string(*quota.max_applications);
  }
  return spell_names(entries);
}

/// Compares one queue. Values are put in words only if they are to be shown, because most never are.
class FactList {
 public:
  /// A side is null where there is no such queue.
  FactList(const Queue* before, const Queue* after, const State& state, DiffScope scope)
      : before_(before), after_(after), state_(state), scope_(scope) {}

  std::vector<FactChange> collect() {
    for (PartitionKey partition{0}; partition.index < state_.partitions.size(); ++partition.index) {
      add_capacities(partition);
    }
    add_leaf_settings();
    add_common_settings();
    return std::move(facts_);
  }

 private:
  /// `read` is asked only of sides that `holds` for.
  void add(std::string_view name, PartitionKey partition, const auto& holds, const auto& read, const auto& spell) {
    const bool had = before_ != nullptr && holds(*before_);
    const bool has = after_ != nullptr && holds(*after_);
    if ((!had && !has) || (had && has && scope_ == DiffScope::kChanged && read(*before_) == read(*after_))) return;
    FactChange& fact = facts_.emplace_back(FactChange{name, state_.partitions.name(partition)});
    if (had) fact.before = std::string(spell(read(*before_)));
    if (has) fact.after = std::string(spell(read(*after_)));
  }

  /// A queue that comes or goes shows only its capacities, unless everything is wanted.
  void add_setting(std::string_view name, bool leaves_only, const auto& read, const auto& spell) {
    if (scope_ == DiffScope::kChanged && (before_ == nullptr || after_ == nullptr)) return;
    add(
        name, kDefaultPartition, [&](const Queue& queue) { return !leaves_only || queue.is_leaf(); },
        [&](const Queue& side) -> decltype(auto) { return std::invoke(read, side); }, spell);
  }

  void add_capacities(PartitionKey partition) {
    const bool is_kept = before_ != nullptr && after_ != nullptr;
    if (is_kept && scope_ == DiffScope::kChanged && same_capacities(*before_, *after_, partition)) return;
    const auto has_row = [&](const Queue& queue) { return queue.capacities.contains(partition); };
    const auto spell_portion = [&](const Portion& part) {
      std::string text = show_number(static_cast<double>(part.first) / 100) + "%";
      return part.second.is_zero() ? text : text.append(" (").append(spell_size(part.second)).append(")");
    };
    const auto guarantee = [&](const Queue& side) {
      const QueueCapacity& row = side.capacity(partition);
      return portion(row.absolute_capacity, row.effective_min);
    };
    const auto maximum = [&](const Queue& side) {
      const QueueCapacity& row = side.capacity(partition);
      return portion(row.absolute_maximum, row.effective_max);
    };
    add("guarantee", partition, has_row, guarantee, spell_portion);
    add("maximum", partition, has_row, maximum, spell_portion);

    const auto is_leaf_here = [&](const Queue& queue) { return queue.is_leaf() && has_row(queue); };
    const auto masters = [&](const Queue& side) {
      // The master limit that is in force also follows the load, which would hide what the settings change.
      const QueueCapacity& row = side.capacity(partition);
      return portion(row.max_am_percent,
                     state_.calculator().scale_up(row.effective_min, row.max_am_percent, side.minimum_allocation));
    };
    const auto one_user = [&](const Queue& side) {
      return min_each(user_ceiling(state_.spec(), side, state_.partitions[partition].total, partition),
                      side.capacity(partition).effective_max);
    };
    add("masters' share", partition, is_leaf_here, masters, spell_portion);
    if (state_.partitions[partition].nodes == 0) return;
    add("one user's limit", partition, is_leaf_here, one_user, [&](const Resource& size) { return spell_size(size); });
  }

  /// Only what the calculator counts.
  std::string spell_size(const Resource& size) const {
    return state_.calculator().dominant() ? types().describe(size) : with_thousands(size.memory_mb()) + " MB";
  }

  void add_leaf_settings() {
    const auto weights = [](const Queue& queue) -> const UserWeights& { return *queue.user_weights; };
    const auto default_label = [](const Queue& queue) { return queue.default_label.value_or(""); };
    add_setting("user limit factor", true, &Queue::user_limit_factor, show_number);
    add_setting("user limit percent", true, &Queue::user_limit_percent, show_number);
    add_setting("user weights", true, weights, spell_weights);
    add_setting("applications", true, &Queue::max_applications, spell_count);
    add_setting("largest container", true, &Queue::maximum_allocation,
                [&](const Resource& size) { return types().describe(size); });
    add_setting("order", true, &Queue::app_order, [](AppOrder order) { return to_string(order); });
    add_setting("longest lifetime", true, &Queue::max_lifetime_s, spell_lifetime);
    add_setting("default lifetime", true, &Queue::default_lifetime_s, spell_lifetime);
    add_setting("default label", true, default_label,
                [](const std::string& label) { return label.empty() ? "none" : label; });
    add_setting("preemption", true, &Queue::preemption_disabled, spell_switch);
    add_setting("preemption within", true, &Queue::intra_queue_preemption_disabled, spell_switch);
  }

  void add_common_settings() {
    const auto user_quotas = [](const Queue& queue) -> const Quotas& { return queue.settings->user_quotas; };
    const auto group_quotas = [](const Queue& queue) -> const Quotas& { return queue.settings->group_quotas; };
    const auto spell_all = [&](const Quotas& quotas) { return spell_quotas(quotas, types()); };
    add_setting("kind", false, &Queue::is_leaf, [](bool leaf) { return leaf ? "leaf" : "parent"; });
    add_setting("state", false, &Queue::state, [](QueueState state) { return to_string(state); });
    add_setting("parallel applications", false, &Queue::max_parallel_apps, spell_count);
    add_setting("priority", false, &Queue::priority, with_thousands);
    add_setting("labels", false, &Queue::accessible_labels, spell_names);
    add_setting("user quotas", false, user_quotas, spell_all);
    add_setting("group quotas", false, group_quotas, spell_all);
    add_setting("may submit", false, &Queue::submit_acl, spell_acl);
    add_setting("may administer", false, &Queue::administer_acl, spell_acl);
  }

  const ResourceTypes& types() const { return state_.spec().resource_types; }

  const Queue* before_;
  const Queue* after_;
  const State& state_;
  DiffScope scope_;
  std::vector<FactChange> facts_;
};

}  // namespace

std::vector<QueueDiff> compare_queues(const QueueTree& before, const State& after, DiffScope scope) {
  std::vector<QueueDiff> diffs;
  for (const QueueKey key : after.tree.subtree()) {
    const Queue& queue = after.tree[key];
    // A queue keeps its key, unless it changes between leaf and parent.
    const Queue* old = before.contains(key) ? &before[key] : queue_at(before, queue.path);
    std::vector<FactChange> facts = FactList(old, &queue, after, scope).collect();
    if (facts.empty()) continue;
    diffs.push_back({queue.path, old == nullptr ? QueueDiff::Fate::kAdded : QueueDiff::Fate::kKept, std::move(facts)});
  }
  for (const QueueKey key : before.subtree()) {
    const Queue& queue = before[key];
    if ((after.tree.contains(key) && !after.tree[key].detached) || queue_at(after.tree, queue.path) != nullptr)
      continue;
    diffs.push_back({queue.path, QueueDiff::Fate::kRemoved, FactList(&queue, nullptr, after, scope).collect()});
  }
  return diffs;
}

}  // namespace bobbin::scheduler

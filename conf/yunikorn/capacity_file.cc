#include "conf/yunikorn/capacity_file.h"

#include <algorithm>

#include "conf/files/files.h"
#include "conf/yunikorn/mappings.h"
#include "scheduler/model/resource.h"
#include "scheduler/model/text.h"

namespace bobbin::yunikorn {
namespace {

constexpr std::string_view kNoCountLimit = "2147483647";
/// One user's masters get this multiple of the leaf's guarantee, so 1 would still be a limit.
constexpr std::string_view kNoMasterLimit = "100000";

/// A queue's guarantee. Of a type that it does not list, it needs what its children have, if they all have some.
Amounts guarantee_of(const Queue& queue) {
  Amounts sum;
  std::map<std::string, std::size_t> holders;
  for (const Queue& child : queue.children) {
    for (const auto& [type, amount] : guarantee_of(child)) {
      sum[type] = std::min(sum[type] + amount, kMaxAmount);
      ++holders[type];
    }
  }
  Amounts guarantee = queue.terms.guaranteed;
  for (const auto& [type, amount] : sum) {
    if (holders[type] == queue.children.size()) guarantee.emplace(type, amount);
  }
  return guarantee;
}

class CapacityWriter {
 public:
  CapacityWriter(const Partition& partition, Findings& findings)
      : partition_(partition), findings_(findings), mappings_(translate_rules(partition, findings)) {
    types_.insert(types_.end(), partition.custom_types.begin(), partition.custom_types.end());
  }

  std::string write() {
    set("resource-calculator", "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator");
    set("legacy-queue-mode.enabled", "false");
    set("maximum-applications", kNoCountLimit);
    set("maximum-am-resource-percent", kNoMasterLimit);
    set("user-limit-factor", "-1");
    set("node-order", partition_.packs ? "pack" : "spread");
    if (!mappings_.json.empty()) {
      set("mapping-rule-format", "json");
      set("mapping-rule-json", mappings_.json);
      set("queue-mappings-override.enable", "true");
    }
    write_queue(partition_.root, "root", {});
    return xml_ + "</configuration>\n";
  }

 private:
  /// What a queue takes from those above it.
  struct Inheritance {
    Amounts ceiling;
    bool fair = false;
    const Terms* child_template = nullptr;
    bool anyone_may_submit = false;
  };

  void set(std::string_view key, std::string_view value) {
    // The loader refuses a file of this size, so there is no use in more.
    if (xml_.size() > conf::kMaxFileBytes) return;
    xml_ += cat("  <property>\n    <name>yarn.scheduler.capacity.", key, "</name>\n    <value>", value,
                "</value>\n  </property>\n");
  }
  void set(std::string_view owner, std::string_view name, std::string_view value) { set(cat(owner, ".", name), value); }

  /// "[memory=1024,vcores=1w]". Types without an amount get `otherwise`, or are left out if that is empty.
  std::string list(const Amounts& amounts, std::string_view otherwise) const {
    std::vector<std::string> items;
    for (const std::string& type : types_) {
      if (const auto found = amounts.find(type); found != amounts.end()) {
        items.push_back(cat(type, "=", std::to_string(found->second)));
      } else if (!otherwise.empty()) {
        items.push_back(cat(type, "=", otherwise));
      }
    }
    return cat("[", join(items, ","), "]");
  }

  /// The least of both. Zeros are left to `write_quotas`, because a maximum capacity of 0 is no maximum.
  static Amounts lowered(Amounts ceiling, const Amounts& maximum) {
    for (const auto& [type, amount] : maximum) {
      if (amount == 0) continue;
      int64_t& least = ceiling.emplace(type, amount).first->second;
      least = std::min(least, amount);
    }
    return ceiling;
  }

  void write_queue(const Queue& queue, const std::string& path, Inheritance inherited) {
    const bool is_root = &queue == &partition_.root;
    inherited.ceiling = lowered(inherited.ceiling, queue.terms.maximum);
    inherited.fair = queue.terms.fair.value_or(inherited.fair);
    inherited.anyone_may_submit |= !queue.submit_acl.empty() || !queue.admin_acl.empty();
    if (queue.child_template) inherited.child_template = &*queue.child_template;

    xml_ += '\n';
    if (!is_root) write_capacity(path, guarantee_of(queue));
    if (!queue.terms.maximum.empty()) set(path, "maximum-capacity", list(inherited.ceiling, "100%"));
    write_terms(path, queue.terms);
    if (is_root && partition_.preemption == false && !queue.terms.preemption_disabled) {
      set(path, "disable_preemption", "true");
    }
    // Hadoop's root admits everyone unless it is told otherwise, and YuniKorn's nobody.
    if (is_root || !queue.submit_acl.empty()) set(path, "acl_submit_applications", or_nobody(queue.submit_acl));
    if (is_root || !queue.admin_acl.empty()) set(path, "acl_administer_queue", or_nobody(queue.admin_acl));
    write_quotas(path, queue.limits, queue.terms.maximum);
    if (!queue.parent) {
      set(path, "maximum-applications", kNoCountLimit);
      if (inherited.fair) set(path, "ordering-policy", "fair");
    }
    write_creation(queue, path, inherited);
    if (queue.children.empty() && !inherited.anyone_may_submit) {
      findings_.warn(queue.line,
                     cat("no ACL admits anyone to ", path, ", so with yarn.acl.enable nobody can submit there"));
    }
    if (!queue.children.empty()) write_children(queue, path, inherited);
  }

  static std::string_view or_nobody(std::string_view acl) { return acl.empty() ? " " : acl; }

  void write_capacity(const std::string& owner, const Amounts& guarantee) {
    set(owner, "capacity", guarantee.empty() ? "1w" : list(guarantee, "1w"));
  }

  void write_terms(const std::string& owner, const Terms& terms) {
    if (terms.applications != 0) set(owner, "max-parallel-apps", std::to_string(terms.applications));
    if (terms.priority != 0) set(owner, "priority", std::to_string(terms.priority));
    if (terms.preemption_disabled) set(owner, "disable_preemption", "true");
  }

  void write_children(const Queue& queue, const std::string& path, const Inheritance& inherited) {
    std::vector<std::string> names(queue.children.size());
    std::ranges::transform(queue.children, names.begin(), &Queue::name);
    set(path, "queues", join(names, ","));
    if (std::ranges::any_of(queue.children, [](const Queue& child) { return child.terms.priority != 0; })) {
      set(path, "ordering-policy", "priority-utilization");
    }
    if (&queue == &partition_.root) {
      warn_of_small_clusters();
    } else {
      warn_of_shares(queue);
    }
    for (const Queue& child : queue.children) write_queue(child, cat(path, ".", child.name), inherited);
  }

  /// Weights share what guarantees leave, and a user's masters get a multiple of that.
  void warn_of_small_clusters() {
    const std::vector<Queue>& top = partition_.root.children;
    for (const char* type : {"memory", "vcores"}) {
      const auto has_some = [&](const Queue& queue) { return guarantee_of(queue).contains(type); };
      const auto without = std::ranges::find_if_not(top, has_some);
      if (without == top.end() || std::ranges::none_of(top, has_some)) continue;
      findings_.warn(without->line,
                     cat("while its siblings' guarantees take the whole cluster, a queue with none, such as ",
                         quote(without->name), ", runs one master at a time"));
    }
  }

  /// Hadoop hands guarantees down from the parent's, where YuniKorn's stand alone.
  void warn_of_shares(const Queue& parent) {
    Amounts left = guarantee_of(parent);
    std::map<std::string, const Queue*> without;
    for (const Queue& child : parent.children) {
      const Amounts guarantee = guarantee_of(child);
      for (const std::string& type : types_) {
        const auto own = guarantee.find(type);
        if (own == guarantee.end()) {
          without.emplace(type, &child);
        } else if (left.contains(type)) {
          left[type] -= std::min(left[type], own->second);
        } else {
          findings_.warn(child.line, cat("the guarantee of ", quote(child.name), " holds only within the share that ",
                                         quote(parent.name), " gets by weight; give that one a guarantee too"));
        }
      }
    }
    for (const char* type : {"memory", "vcores"}) {
      if (!without.contains(type) || !left.contains(type) || left[type] > 0) continue;
      findings_.warn(without[type]->line, cat("its siblings' guarantees leave ", quote(without[type]->name),
                                              " nothing, so it runs one master at a time; give it a guarantee"));
    }
  }

  void write_creation(const Queue& queue, const std::string& path, const Inheritance& inherited) {
    const auto creator = mappings_.creators.find(&queue);
    if (creator == mappings_.creators.end()) {
      if (queue.child_template)
        findings_.warn(queue.line, cat("no queue is created directly below ", path, " to use its 'childtemplate'"));
      return;
    }
    set(path, "auto-queue-creation-v2.enabled", "true");
    set(path, "auto-queue-creation-v2.max-queues", kNoCountLimit);
    const bool overrides = queue.child_template && &queue != &partition_.root;
    write_template(cat(path, ".auto-queue-creation-v2.leaf-template"), inherited, overrides);
    if (creator->second == 1) return;
    set(path, "auto-queue-creation-v2.parent-template.auto-queue-creation-v2.max-queues", kNoCountLimit);
    write_template(cat(path, ".*.auto-queue-creation-v2.leaf-template"), inherited, overrides);
  }

  /// Hadoop fills a template's gaps from its parent's wildcard, so one that `overrides` another leaves none.
  void write_template(const std::string& owner, const Inheritance& inherited, bool overrides) {
    const Terms terms = inherited.child_template != nullptr ? *inherited.child_template : Terms();
    const Amounts ceiling = lowered(inherited.ceiling, terms.maximum);
    Amounts guarantee = terms.guaranteed;
    for (auto& [type, amount] : guarantee) {
      if (ceiling.contains(type)) amount = std::min(amount, ceiling.at(type));
    }
    write_capacity(owner, guarantee);
    if (overrides || !terms.maximum.empty()) set(owner, "maximum-capacity", list(ceiling, "100%"));
    if (overrides && terms.applications == 0) set(owner, "max-parallel-apps", kNoCountLimit);
    const bool fair = terms.fair.value_or(inherited.fair);
    if (overrides || fair) set(owner, "ordering-policy", fair ? "fair" : "fifo");
    set(owner, "maximum-applications", kNoCountLimit);
    set(owner, "maximum-am-resource-percent", kNoMasterLimit);
    write_terms(owner, terms);
    write_quotas(owner, {}, terms.maximum);
  }

  /// A type of which the `maximum` is 0 is forbidden to every user.
  void write_quotas(const std::string& owner, const std::vector<Limit>& limits, const Amounts& maximum) {
    Amounts forbidden = maximum;
    std::erase_if(forbidden, [](const auto& amount) { return amount.second != 0; });
    bool has_wildcard = false;
    for (const Limit& limit : limits) {
      Amounts resources = forbidden;
      resources.insert(limit.resources.begin(), limit.resources.end());
      for (const std::string& user : limit.users) {
        write_quota(cat(owner, ".user-quota.", user), resources, limit.applications);
        has_wildcard |= user == "*";
      }
      for (const std::string& group : limit.groups) {
        write_quota(cat(owner, ".group-quota.", group), limit.resources, limit.applications);
      }
    }
    if (!has_wildcard && !forbidden.empty()) write_quota(cat(owner, ".user-quota.*"), forbidden, 0);
  }

  /// An entry with nothing left to limit is still written, because it exempts its holder from the wildcard.
  void write_quota(const std::string& entry, const Amounts& resources, int32_t applications) {
    if (!resources.empty()) set(entry, "maximum-resources", list(resources, ""));
    if (applications != 0 || resources.empty()) set(entry, "maximum-applications", std::to_string(applications));
  }

  const Partition& partition_;
  Findings& findings_;
  Mappings mappings_;
  std::vector<std::string> types_{"memory", "vcores"};
  std::string xml_ = "<?xml version=\"1.0\"?>\n<!-- Made by bobbin import yunikorn. -->\n<configuration>\n";
};

}  // namespace

std::string write_capacity_file(const Partition& partition, Findings& findings) {
  return CapacityWriter(partition, findings).write();
}

}  // namespace bobbin::yunikorn

#include "conf/capacity/queue_reader.h"

#include <boost/unordered/unordered_flat_set.hpp>

#include "conf/capacity/queue_keys.h"
#include "conf/properties/values.h"
#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

/// What the lists of children and the switches for creation make of a path.
struct ListedQueue {
  bool parent = false;
  bool creates_by_legacy = false;
  bool creates_flexibly = false;
};

bool is_capacity(const QueueKeyParts& parts) { return parts.rule->name == "capacity"; }
bool is_capacity_or_maximum(const QueueKeyParts& parts) {
  return is_capacity(parts) || parts.rule->name == "maximum-capacity";
}

class QueueReader {
 public:
  QueueReader(Reader& reader, SchedulerSpec& spec) : reader_(reader), spec_(spec) {}

  void run() {
    list_queue(std::string(kRootQueue), 0);
    for (const auto& [key, property] : reader_.properties().with_prefix(kCapacityPrefix)) {
      const std::optional<QueueKeyParts> parts = split_queue_key(std::string_view(key).substr(kCapacityPrefix.size()));
      if (parts && (parts->path == kRootQueue || parts->path.starts_with("root."))) read_setting(key, *parts);
    }
    for (const auto& [key, property] : reader_.properties().with_prefix(kCapacityPrefix)) warn_if_overruled(key);
  }

 private:
  static std::string key_for(std::string_view path, std::string_view name) {
    return std::string(kCapacityPrefix).append(path).append(".").append(name);
  }

  bool switched_on(std::string_view path, std::string_view name) {
    return parse_boolean(reader_.text(key_for(path, name)).value_or("")) == true;
  }

  void list_queue(const std::string& path, int depth) {
    const std::string key = key_for(path, "queues");
    const std::vector<std::string> names = split_list(reader_.text(key).value_or(""), ",");
    ListedQueue listed{.creates_by_legacy = switched_on(path, "auto-create-child-queue.enabled"),
                       .creates_flexibly = switched_on(path, "auto-queue-creation-v2.enabled")};
    listed.parent = !names.empty() || listed.creates_by_legacy || listed.creates_flexibly || depth == 0;
    listed_.emplace(path, listed);
    if (depth == kMaxQueueDepth && !names.empty()) {
      reader_.error(key, "queues may be at most " + std::to_string(kMaxQueueDepth) + " levels deep; flatten the tree");
      return;
    }

    boost::unordered_flat_set<std::string_view> seen;
    for (const std::string& name : names) {
      const std::string child = std::string(path).append(".").append(name);
      if (seen.contains(name)) {
        reader_.warn(key, quote(name).append(" is listed twice; remove one"));
      } else if (listed_.contains(child)) {
        reader_.error(key, quote(child).append(" is listed under another parent too; a queue's name has no dots"));
        continue;
      } else {
        seen.insert(name);
        list_queue(child, depth + 1);
      }
      spec_.queues[path].children.push_back(name);
    }
  }

  const ListedQueue* find_listed(std::string_view path) const {
    const auto found = listed_.find(path);
    return found == listed_.end() ? nullptr : &found->second;
  }

  /// Whether a queue at this path, which no parent lists, may be created, or the path is a pattern for templates.
  bool may_come_to_exist(std::string_view path) const {
    if (path.ends_with(".*")) return true;
    for (int level = 0; level < kMaxQueueDepth && path != kRootQueue; ++level) {
      path = path.substr(0, path.rfind('.'));
      if (const ListedQueue* above = find_listed(path)) return above->creates_by_legacy || above->creates_flexibly;
    }
    return false;
  }

  /// Why the key cannot act on anything; empty if it can.
  std::string why_idle(const QueueKeyParts& parts) const {
    const ListedQueue* queue = find_listed(parts.path);
    const std::string path(parts.path);
    if (queue == nullptr && !may_come_to_exist(path)) {
      return "there is no queue " + quote(path) + "; list it in its parent's queues, or remove the key";
    }
    if (parts.rule == nullptr) return "this is not a setting of a queue; check its spelling";
    if (parts.rule->scope == KeyScope::kNoQueue) return "it belongs to a feature that is not supported";
    if (parts.template_kind) return why_idle_in_template(parts, queue);
    if (path.ends_with(".*") && queue == nullptr) return "a wildcard stands for queues only in a template's key";
    if (queue == nullptr) return "";

    const KeyScope scope = parts.rule->scope;
    if (queue->parent && (scope == KeyScope::kLeaves || scope == KeyScope::kLeavesButChecked)) {
      return path + " is a parent, and its children do not inherit this; set it on the leaves";
    }
    return !queue->parent && scope == KeyScope::kParents ? path + " is a leaf, and this is for parents" : "";
  }

  static std::string why_idle_in_template(const QueueKeyParts& parts, const ListedQueue* queue) {
    if (parts.template_kind == TemplateKind::kLegacyLeaf && (queue == nullptr || !queue->creates_by_legacy)) {
      return "the template needs " + key_for(parts.path, "auto-create-child-queue.enabled") + " set to true";
    }
    if (parts.template_kind != TemplateKind::kLegacyLeaf && queue != nullptr && !queue->creates_flexibly) {
      return "the template needs " + key_for(parts.path, "auto-queue-creation-v2.enabled") + " set to true";
    }
    return parts.rule->name == "weight" ? "a template cannot set a user's weight; set it on the parent" : "";
  }

  /// Whether a bad value is refused now. Otherwise it is refused when a queue is to be created with it, if ever.
  bool is_read_at_once(const QueueKeyParts& parts) const {
    const ListedQueue* queue = find_listed(parts.path);
    if (queue == nullptr) return false;
    const KeyScope scope = parts.rule->scope;
    if (parts.template_kind) {
      return parts.template_kind == TemplateKind::kLegacyLeaf && queue->creates_by_legacy &&
             (is_capacity_or_maximum(parts) || scope == KeyScope::kLeavesButChecked);
    }
    // The root has all of every partition, whatever is written.
    if (parts.path == kRootQueue && (parts.labelled ? is_capacity_or_maximum(parts) : is_capacity(parts))) return false;
    if (parts.rule->name == "auto-create-child-queue.management-policy") return queue->creates_by_legacy;
    return scope != (queue->parent ? KeyScope::kLeaves : KeyScope::kParents);
  }

  void read_setting(const std::string& key, const QueueKeyParts& parts) {
    QueueSpec& queue = spec_.queues[std::string(parts.path)];
    QueueSettings& settings = parts.template_kind ? queue.templates[*parts.template_kind] : queue.settings;
    SettingText text{.key = key,
                     .value = reader_.text(key).value_or(""),
                     .origin = reader_.origin(key),
                     .prefix_size = key.size() - parts.name.size()};
    if (parts.labelled && std::ranges::count(parts.name, '.') == 1) {
      reader_.error(key, "the label must be followed by a setting, such as .capacity");
      return;
    }
    // Any key under a label, even a misspelt one, makes the queue take part in that partition.
    if (parts.labelled) settings.partitions[std::string(parts.subject)];

    SettingInput input{.spec = spec_, .subject = parts.subject, .text = text.value, .settings = settings};
    const Result<void, std::string> stored =
        parts.rule != nullptr ? parts.rule->store(input) : Result<void, std::string>();
    const std::string idle = why_idle(parts);
    const std::string defect = stored ? "" : quote(text.value) + " " + stored.error();
    if (!stored && is_read_at_once(parts)) {
      text.defect = defect;
      reader_.error(key, defect);
    } else if (!idle.empty()) {
      reader_.warn(key, "ignored: " + idle);
    } else if (!stored && parts.path == kRootQueue && !parts.template_kind) {
      reader_.warn(key, "ignored: the root always has the whole of every partition");
    } else if (!stored) {
      text.defect = defect;
      reader_.warn(key, defect + "; no queue can be created with it");
    } else {
      for (std::string& remark : input.remarks) reader_.warn(key, std::move(remark));
    }
    // Keys come in order, so the texts of one queue or template do too.
    settings.texts.push_back(std::move(text));
  }

  /// Some keys act only in the company of others, so this runs once all are read.
  void warn_if_overruled(const std::string& key) {
    const std::optional<QueueKeyParts> parts = split_queue_key(std::string_view(key).substr(kCapacityPrefix.size()));
    if (!parts || parts->rule == nullptr || !spec_.queues.contains(parts->path) || !why_idle(*parts).empty()) return;
    const QueueSpec& queue = spec_.queue(parts->path);
    const QueueSettings& settings = parts->template_kind ? queue.template_of(*parts->template_kind) : queue.settings;
    std::string_view cause = why_overruled(*parts, settings);
    if (cause.empty() && parts->template_kind && parts->template_kind != TemplateKind::kLegacyLeaf) {
      cause = why_overruled_in_template(*parts, queue);
    } else if (cause.empty() && !parts->template_kind && find_listed(parts->path) == nullptr) {
      cause = why_overruled_for_created(parts->rule->name);
    }
    if (!cause.empty()) reader_.warn(key, std::string(cause));
  }

  std::string_view why_overruled(const QueueKeyParts& parts, const QueueSettings& settings) const {
    const std::string_view name = parts.rule->name;
    const PartitionSettings& partition = settings.partition(parts.labelled ? parts.subject : "");
    if (parts.path == kRootQueue && !parts.template_kind) {
      if (name == "capacity" && partition.capacity && partition.capacity->percent.value_or(100) != 100) {
        return "ignored: the root always has the whole of every partition";
      }
      if (name == "accessible-node-labels" && settings.accessible_labels != std::vector<std::string>{"*"}) {
        return "ignored: the root may use every label; set this on its children";
      }
    }
    if (name == "maximum-capacity" && spec_.legacy_queue_mode && partition.capacity && partition.maximum) {
      if (partition.capacity->absolute && partition.maximum->percent.value_or(100) != 100) {
        return "ignored: beside a capacity in absolute resources, the maximum must be in absolute resources too";
      }
      if (!partition.capacity->absolute && partition.maximum->absolute) {
        return "ignored: a maximum in absolute resources needs a capacity in absolute resources, or "
               "legacy-queue-mode.enabled set to false";
      }
    }
    if (name.starts_with("maximum-allocation-") && settings.maximum_allocation) {
      return "ignored: maximum-allocation is set too, and wins";
    }
    if (name.starts_with("ordering-policy.fair.") && settings.size_based_weight == true && !parts.template_kind &&
        settings.app_order != AppOrder::kFair) {
      return "ignored: it needs ordering-policy set to fair";
    }
    return "";
  }

  std::string_view why_overruled_in_template(const QueueKeyParts& parts, const QueueSpec& queue) const {
    if (parts.labelled &&
        (parts.path.ends_with(".*") || !queue.template_of(TemplateKind::kCommon).partitions.contains(parts.subject))) {
      return "ignored unless the parent's own auto-queue-creation-v2.template has a setting for this label too";
    }
    const std::optional<CapacityValue>& capacity =
        queue.template_of(parts.template_kind.value_or(TemplateKind::kCommon)).partition(parts.subject).capacity;
    if (is_capacity(parts) && spec_.legacy_queue_mode && capacity && (capacity->absolute || capacity->percent > 0)) {
      return "in legacy queue mode no queue can be created with this; write a weight, such as 2w, or set "
             "legacy-queue-mode.enabled to false";
    }
    return "";
  }

  static std::string_view why_overruled_for_created(std::string_view name) {
    const bool template_only = name == "acl_submit_applications" || name == "acl_administer_queue" ||
                               name == "user-limit-factor" || name == "maximum-am-resource-percent";
    return template_only ? "a created queue may ignore this; set it in the parent's template, or list the queue" : "";
  }

  Reader& reader_;
  SchedulerSpec& spec_;
  TextMap<ListedQueue> listed_;
};

}  // namespace

void read_queues(Reader& reader, SchedulerSpec& spec) { QueueReader(reader, spec).run(); }

}  // namespace bobbin::conf

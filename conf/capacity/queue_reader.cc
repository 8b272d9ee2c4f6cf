#include "conf/capacity/queue_reader.h"

#include <boost/unordered/unordered_flat_set.hpp>

#include "conf/capacity/idle_keys.h"
#include "conf/capacity/queue_keys.h"
#include "conf/capacity/quota_values.h"
#include "conf/properties/values.h"
#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

class QueueReader {
 public:
  QueueReader(Reader& reader, SchedulerSpec& spec) : reader_(reader), spec_(spec) {}

  void run() {
    list_queue(std::string(kRootQueue), 0);
    spec_.queues.reserve(listed_.size());
    for (const auto& [key, property] : reader_.properties().with_prefix(kCapacityPrefix)) {
      const std::optional<QueueKeyParts> parts = split_queue_key(std::string_view(key).substr(kCapacityPrefix.size()));
      const bool of_queue = parts && (parts->path == kRootQueue || parts->path.starts_with("root."));
      if (resembles_quota(key) && refuse_idle_quota(key, of_queue ? &*parts : nullptr)) continue;
      if (of_queue) read_setting(key, *parts);
    }
    for (const auto& [key, parts] : accepted_) {
      const std::string_view cause = why_overruled(parts, listed_, spec_);
      if (!cause.empty()) reader_.warn(key, std::string(cause));
    }
  }

 private:
  bool switched_on(std::string_view path, std::string_view name) {
    return parse_boolean(reader_.text(setting_key(path, name)).value_or("")) == true;
  }

  void list_queue(const std::string& path, int depth) {
    const std::string key = setting_key(path, "queues");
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

  /// A quota that can never act is an error, not a warning: its author counts on it. Returns whether it was refused.
  bool refuse_idle_quota(const std::string& key, const QueueKeyParts* parts) {
    const bool is_quota = parts != nullptr && parts->quota;
    // A queue's own name may merely look like a quota's marker.
    if (!is_quota && parts != nullptr && find_listed(listed_, parts->path) != nullptr && parts->rule != nullptr)
      return false;
    const std::string cause = is_quota ? why_idle(*parts, listed_)
                                       : "write QUEUE.user-quota.NAME or QUEUE.group-quota.NAME, and then "
                                         ".maximum-resources or .maximum-applications, where QUEUE starts with root";
    if (cause.empty()) return false;
    reader_.mark_read(key);
    reader_.error(key, "this quota can never act: " + cause);
    return true;
  }

  /// Whether a bad value is refused now. Otherwise it is refused when a queue is to be created with it, if ever.
  bool is_read_at_once(const QueueKeyParts& parts) const {
    if (parts.quota) return true;
    const ListedQueue* queue = find_listed(listed_, parts.path);
    if (queue == nullptr) return false;
    const KeyScope scope = parts.rule->scope;
    if (parts.template_kind) {
      return parts.template_kind == TemplateKind::kLegacyLeaf && queue->creates_by_legacy &&
             (parts.sets_capacity_or_maximum() || scope == KeyScope::kLeavesButChecked);
    }
    // The root has all of every partition, whatever is written.
    if (parts.path == kRootQueue && (parts.labelled ? parts.sets_capacity_or_maximum() : parts.sets_capacity()))
      return false;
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
    const std::string idle = why_idle(parts, listed_);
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
      accepted_.emplace_back(key, parts);
    }
    // Keys come in order, so the texts of one queue or template do too.
    settings.texts.push_back(std::move(text));
  }

  Reader& reader_;
  SchedulerSpec& spec_;
  ListedQueues listed_;
  std::vector<std::pair<std::string_view, QueueKeyParts>> accepted_;
};

}  // namespace

void read_queues(Reader& reader, SchedulerSpec& spec) { QueueReader(reader, spec).run(); }

}  // namespace bobbin::conf

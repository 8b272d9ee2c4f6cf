#include "conf/capacity/queue_reader.h"

#include <boost/unordered/unordered_flat_set.hpp>

#include "conf/capacity/idle_keys.h"
#include "conf/capacity/meant_keys.h"
#include "conf/capacity/queue_keys.h"
#include "conf/capacity/quota_values.h"
#include "conf/catalogue/spelling.h"
#include "conf/properties/values.h"
#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

constexpr std::size_t kUsualSettings = 5;

class QueueReader {
 public:
  QueueReader(Reader& reader, SchedulerSpec& spec) : reader_(reader), spec_(spec) {}

  bool run() {
    list_queue(std::string(kRootQueue), 0, {});
    spec_.queues.reserve(listed_.size());
    for (const auto& [key, property] : reader_.properties().with_prefix(kCapacityPrefix)) {
      if (over_limit_) return false;
      warn_of_overruled(key);
      const std::optional<QueueKeyParts> parts = split_queue_key(std::string_view(key).substr(kCapacityPrefix.size()));
      const bool of_queue = parts && (parts->path == kRootQueue || parts->path.starts_with("root."));
      if (resembles_quota(key) && refuse_idle_quota(key, of_queue ? &*parts : nullptr)) continue;
      if (of_queue) read_setting(key, property.origin, *parts);
    }
    warn_of_overruled("");
    return !over_limit_;
  }

 private:
  /// Judges the accepted keys whose queue has no more to come, while its settings are still in the cache. Keys come in
  /// order, so those below one path come together.
  void warn_of_overruled(std::string_view next_key) {
    const auto has_more = [&](const auto& entry) {
      return next_key.starts_with(entry.first.substr(0, kCapacityPrefix.size() + entry.second.path.size() + 1));
    };
    for (; !accepted_.empty() && !has_more(accepted_.back()); accepted_.pop_back()) {
      const auto& [key, parts] = accepted_.back();
      const std::string_view cause = why_overruled(parts, listed_, spec_);
      if (!cause.empty()) reader_.warn(key, std::string(cause));
    }
  }

  bool switched_on(std::string_view path, std::string_view name) {
    return parse_boolean(reader_.text(setting_key(path, name)).value_or("")) == true;
  }

  /// The lengths of the values that each queue keeps a copy of.
  struct Inherited {
    std::size_t labels = 0;
    std::size_t default_label = 0;
  };

  void refuse_size(std::string_view key, const std::string& limit) {
    if (!std::exchange(over_limit_, true)) reader_.error(key, "a configuration is limited to " + limit);
  }

  void count_inherited(const std::string& path, Inherited& inherited) {
    for (const auto& [name, length] : {std::pair("accessible-node-labels", &inherited.labels),
                                       std::pair("default-node-label-expression", &inherited.default_label)}) {
      if (const std::optional<std::string> text = reader_.text(setting_key(path, name))) *length = text->size();
      inherited_bytes_ += *length;
    }
    if (inherited_bytes_ <= kMaxInheritedLabelBytes) return;
    refuse_size(setting_key(path, "accessible-node-labels"),
                std::to_string(kMaxInheritedLabelBytes >> 20) +
                    " MiB of labels, counted for each queue that inherits them; use *");
  }

  void count_labels(std::string_view key, std::span<const std::string> labels) {
    spec_.named_labels.insert(labels.begin(), labels.end());
    if (spec_.named_labels.size() > kMaxConfiguredLabels)
      refuse_size(key, with_thousands(kMaxConfiguredLabels) + " labels");
  }

  void list_queue(const std::string& path, int depth, Inherited inherited) {
    const std::string key = setting_key(path, "queues");
    count_inherited(path, inherited);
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
      if (++names_ > kMaxListedQueues) refuse_size(key, with_thousands(kMaxListedQueues) + " queues");
      if (child.size() > kMaxQueuePathBytes)
        refuse_size(key, "paths of " + with_thousands(kMaxQueuePathBytes) + " bytes");
      if (over_limit_) return;
      if (seen.contains(name)) {
        reader_.warn(key, quote(name).append(" is listed twice; remove one"));
      } else if (listed_.contains(child)) {
        reader_.error(key, quote(child).append(" is listed under another parent too; a queue's name has no dots"));
        continue;
      } else {
        seen.insert(name);
        list_queue(child, depth + 1, inherited);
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

  bool root_has_queues() const {
    const ListedQueue& root = *find_listed(listed_, kRootQueue);
    return listed_.size() > 1 || root.creates_by_legacy || root.creates_flexibly;
  }

  /// Adds the key that was probably meant to a cause and its remedy.
  std::string with_guess(std::string idle, std::string_view key, const QueueKeyParts& parts) {
    const bool leads_nowhere = parts.rule == nullptr || find_listed(listed_, parts.path) == nullptr;
    if (!leads_nowhere || ++guesses_ > kMaxGuesses) return idle;
    const std::string meant = meant_queue_key(key, spec_, reader_);
    if (!meant.empty()) idle.insert(std::min(idle.rfind(';'), idle.size()), " (did you mean " + meant + "?)");
    return idle;
  }

  void read_setting(const std::string& key, const Origin& origin, const QueueKeyParts& parts) {
    const auto known = spec_.queues.find(parts.path);
    QueueSpec& queue = known != spec_.queues.end() ? known->second : spec_.queues[std::string(parts.path)];
    QueueSettings& settings = parts.template_kind ? queue.templates[*parts.template_kind] : queue.settings;
    SettingText text{.key = key,
                     .value = reader_.text(key).value_or(""),
                     .origin = origin,
                     .prefix_size = key.size() - parts.name.size()};
    if (parts.labelled && std::ranges::count(parts.name, '.') == 1) {
      reader_.error(key, "the label must be followed by a setting, such as .capacity");
      return;
    }
    // Any key under a label, even a misspelt one, makes the queue take part in that partition.
    if (parts.labelled) {
      const std::string label(parts.subject);
      settings.partitions[label];
      spec_.labels_with_settings.insert(label);
      count_labels(key, {&label, 1});
    }

    SettingInput input{.spec = spec_, .subject = parts.subject, .text = text.value, .settings = settings};
    const Result<void, std::string> stored =
        parts.rule != nullptr ? parts.rule->store(input) : Result<void, std::string>();
    if (parts.sets("accessible-node-labels")) count_labels(key, *settings.accessible_labels);
    if (parts.sets("ordering-policy.exclusive-enforced-partitions")) count_labels(key, *settings.exclusive_partitions);
    if (spec_.queues.size() > 2 * kMaxListedQueues)
      refuse_size(key, "keys for " + with_thousands(2 * kMaxListedQueues) + " paths");
    const std::string idle = why_idle(parts, listed_);
    const std::string defect = stored ? "" : quote(text.value) + " " + stored.error();
    if (!stored && is_read_at_once(parts)) {
      text.defect = defect;
      reader_.error(key, defect);
    } else if (!idle.empty()) {
      // A root without queues is an error of its own, which leaves every other key without its queue.
      if (root_has_queues() || parts.path == kRootQueue) reader_.warn(key, "ignored: " + with_guess(idle, key, parts));
    } else if (!stored && parts.path == kRootQueue && !parts.template_kind) {
      std::string cause = "ignored: the root always has the whole of every partition";
      if (parts.labelled) cause += ". But naming the label makes its children need capacities there; remove the key";
      reader_.warn(key, std::move(cause));
    } else if (!stored) {
      text.defect = defect;
      reader_.warn(key, defect + "; no queue can be created with it");
    } else {
      for (std::string& remark : input.remarks) reader_.warn(key, std::move(remark));
      accepted_.emplace_back(key, parts);
    }
    // Keys come in order, so the texts of one queue or template do too.
    if (settings.texts.empty()) settings.texts.reserve(kUsualSettings);
    settings.texts.push_back(std::move(text));
  }

  Reader& reader_;
  SchedulerSpec& spec_;
  ListedQueues listed_;
  std::vector<std::pair<std::string_view, QueueKeyParts>> accepted_;
  int guesses_ = 0;
  std::size_t names_ = 0;
  std::size_t inherited_bytes_ = 0;
  bool over_limit_ = false;
};

}  // namespace

bool read_queues(Reader& reader, SchedulerSpec& spec) { return QueueReader(reader, spec).run(); }

}  // namespace bobbin::conf

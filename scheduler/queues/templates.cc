#include <algorithm>

#include "scheduler/model/text.h"
#include "scheduler/queues/blame.h"
#include "scheduler/queues/queue_tree.h"
#include "scheduler/queues/resolver.h"

namespace bobbin::scheduler {
namespace {

bool names_labels(const QueueSettings& settings) { return settings.partitions.size() > settings.partitions.count(""); }

/// A created queue has capacities for the labels of one source: its parent's own template if that names any, and
/// otherwise the keys of its own path.
void keep_labels(QueueSettings& settings, const QueueSettings& parents_template, const QueueSettings& own) {
  const QueueSettings& source = names_labels(parents_template) ? parents_template : own;
  std::erase_if(settings.partitions,
                [&](const auto& entry) { return !entry.first.empty() && !source.partitions.contains(entry.first); });
}

/// A flexibly created leaf has no user limit factor and no limit on masters unless a template sets them. A key for its
/// own path does not set them, and even keeps the template from doing so.
void lift_leaf_limits(QueueSettings& settings, const QueueSettings& own) {
  if (own.user_limit_factor || !settings.user_limit_factor) settings.user_limit_factor = -1;
  std::optional<float>& am_percent = settings.partitions[""].max_am_percent;
  if (own.partition("").max_am_percent || !am_percent) am_percent = 1;
}

}  // namespace

QueueSettings QueueTree::child_template(std::string_view path, TemplateKind kind) const {
  const QueueSpec& parent = spec_->queue(path);
  QueueSettings settings = parent.template_of(kind);
  if (kind == TemplateKind::kLegacyLeaf) return settings;

  // root.a.b also takes the templates of root.a.* and then of root.*.*, as far up as queues may be created.
  const int levels = parent.settings.flexible_max_depth.value_or(spec_->queue_defaults.flexible_max_depth);
  std::string stars;
  for (int level = 0; level < levels && path.find('.') != std::string_view::npos; ++level) {
    path = path.substr(0, path.rfind('.'));
    stars += ".*";
    settings.fill_from(spec_->queue(std::string(path).append(stars)).template_of(kind));
  }
  return settings;
}

QueueSettings QueueTree::template_for(std::string_view parent_path, CreationMethod method, QueueKind kind) const {
  if (method == CreationMethod::kLegacy) return child_template(parent_path, TemplateKind::kLegacyLeaf);
  QueueSettings settings =
      child_template(parent_path, kind == QueueKind::kLeaf ? TemplateKind::kLeaf : TemplateKind::kParent);
  settings.fill_from(child_template(parent_path, TemplateKind::kCommon));
  return settings;
}

Queue QueueTree::resolve_created(const Queue& parent, std::string_view name, QueueKind kind,
                                 const Partitions& partitions, Problems& problems) const {
  Queue queue = outline_queue(&parent, name, kind);
  const bool legacy = parent.kind == QueueKind::kManagedParent;
  queue.creation = legacy ? CreationMethod::kLegacy : CreationMethod::kFlexible;
  const QueueSettings& own = spec_->queue(queue.path).settings;
  const QueueSettings from_template = template_for(parent.path, queue.creation, kind);

  // A legacy template wins over keys for the queue's own path, and a flexible one loses to them.
  QueueSettings settings = legacy ? from_template : own;
  settings.fill_from(legacy ? own : from_template);
  settings.user_weights = own.user_weights;
  settings.submit_acl = from_template.submit_acl;
  settings.administer_acl = from_template.administer_acl;
  const TemplateKind label_source = legacy ? TemplateKind::kLegacyLeaf : TemplateKind::kCommon;
  keep_labels(settings, spec_->queue(parent.path).template_of(label_source), own);
  if (!legacy && kind == QueueKind::kLeaf) lift_leaf_limits(settings, own);

  for (const SettingText& text : settings.texts) {
    if (!text.defect.empty()) problems.push_back(blame(text, text.defect));
  }
  queue.settings = std::make_shared<const QueueSettings>(std::move(settings));
  Resolver(*spec_, partitions, problems).resolve(queue, &parent);

  const auto lacks_weight = [](const QueueCapacity& row) { return row.written_absolute || row.capacity > 0; };
  if (!legacy && spec_->legacy_queue_mode && std::ranges::any_of(queue.capacities.rows(), lacks_weight)) {
    problems.push_back(blame(queue, "capacity",
                             "in legacy queue mode a flexibly created queue can only have a weight; write one, such as "
                             "2w, or set legacy-queue-mode.enabled to false"));
  }
  return queue;
}

}  // namespace bobbin::scheduler

#include "scheduler/report/setting_sites.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace bobbin::scheduler {
namespace {

/// What stands between a path and a setting, by `TemplateKind`.
constexpr std::array<std::string_view, 4> kTemplateInfixes{".leaf-queue-template.", ".auto-queue-creation-v2.template.",
                                                           ".auto-queue-creation-v2.leaf-template.",
                                                           ".auto-queue-creation-v2.parent-template."};

/// A quota's key may have blanks around its holder.
const SettingText* find_written(const QueueSettings& settings, std::string_view name) {
  if (const SettingText* text = settings.text(name)) return text;
  if (name.find("-quota.") == std::string_view::npos) return nullptr;
  const auto without_blanks = std::views::filter([](char letter) { return static_cast<unsigned char>(letter) > ' '; });
  const auto found = std::ranges::find_if(settings.texts, [&](const SettingText& text) {
    return std::ranges::equal(text.name() | without_blanks, name | without_blanks);
  });
  return found == settings.texts.end() ? nullptr : &*found;
}

SettingSite site_of(const SettingText& text) {
  const std::string_view owner = std::string_view(text.key).substr(0, text.prefix_size).substr(kCapacityPrefix.size());
  for (std::size_t kind = 0; kind < kTemplateInfixes.size(); ++kind) {
    if (!owner.ends_with(kTemplateInfixes[kind])) continue;
    return {text.key, std::string(owner.substr(0, owner.size() - kTemplateInfixes[kind].size())),
            static_cast<TemplateKind>(kind), &text};
  }
  return {text.key, std::string(owner.substr(0, owner.size() - 1)), std::nullopt, &text};
}

/// Only the common template gives a flexibly created queue its labels.
TemplateKind template_to_write(const Queue& queue, std::string_view name) {
  if (queue.creation == CreationMethod::kLegacy) return TemplateKind::kLegacyLeaf;
  if (name.starts_with("accessible-node-labels")) return TemplateKind::kCommon;
  return queue.is_leaf() ? TemplateKind::kLeaf : TemplateKind::kParent;
}

}  // namespace

QueueSettings& SettingSite::in(SchedulerSpec& spec) const {
  if (!label.empty()) spec.labels_with_settings.insert(label);
  QueueSpec& owner = spec.queues[path];
  return template_kind ? owner.templates[*template_kind] : owner.settings;
}

SettingSite locate_setting(const QueueTree& tree, QueueKey key, std::string_view name) {
  const Queue& queue = tree[key];
  const bool created = queue.creation != CreationMethod::kStatic;
  if (const SettingText* text = find_written(*queue.settings, name)) {
    SettingSite site = site_of(*text);
    // A created queue has its ACLs from templates alone.
    if (!created || site.template_kind || !name.starts_with("acl_")) return site;
  }
  // Templates set no weights for users.
  if (!created || name.starts_with("user-settings.")) return {setting_key(queue.path, name), queue.path};
  const std::string& parent = tree[queue.parent].path;
  const TemplateKind kind = template_to_write(queue, name);
  const std::string_view infix = kTemplateInfixes[static_cast<std::size_t>(kind)];
  return {std::string(kCapacityPrefix).append(parent).append(infix).append(name), parent, kind};
}

SettingSite locate_setting(const QueueTree& tree, QueueKey queue, std::string_view label, std::string_view name) {
  SettingSite site = locate_setting(tree, queue, partition_setting(label, name));
  site.label = label;
  return site;
}

std::string_view quota_entry_name(const QuotaAccount& account) {
  return account.by_wildcard ? kQuotaWildcard : std::string_view(account.holder);
}

SettingSite locate_quota(const QueueTree& tree, const QuotaAccount& account, std::string_view name) {
  return locate_setting(tree, account.queue,
                        std::string(to_string(account.kind))
                            .append("-quota.")
                            .append(quota_entry_name(account))
                            .append(".")
                            .append(name));
}

std::string user_parallel_apps_key(std::string_view user) {
  return std::string(kCapacityPrefix).append("user.").append(user).append(".max-parallel-apps");
}

}  // namespace bobbin::scheduler

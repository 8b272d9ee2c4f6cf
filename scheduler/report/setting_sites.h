#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "scheduler/queues/queue_tree.h"
#include "scheduler/state/quota_account.h"

namespace bobbin::scheduler {

/// Where one of a queue's settings is written, or is to be.
struct SettingSite {
  /// In full, as the file spells it.
  std::string key;
  /// Of the queue, or of the template's owner. It may hold wildcards.
  std::string path;
  std::optional<TemplateKind> template_kind;
  /// Null if it is not set. It points into the tree.
  const SettingText* written = nullptr;
  /// For a setting that each partition has.
  std::string label;

  QueueSettings& in(SchedulerSpec& spec) const;
};

/// The key that decides `name` for the queue. For a created queue that is usually its parent's template.
SettingSite locate_setting(const QueueTree& tree, QueueKey queue, std::string_view name);
/// The same for a setting that each partition has.
SettingSite locate_setting(const QueueTree& tree, QueueKey queue, std::string_view label, std::string_view name);

/// The entry that gives the account its limits: the holder's, or "*".
std::string_view quota_entry_name(const QuotaAccount& account);
SettingSite locate_quota(const QueueTree& tree, const QuotaAccount& account, std::string_view name);

std::string user_parallel_apps_key(std::string_view user);

}  // namespace bobbin::scheduler

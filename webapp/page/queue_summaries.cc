#include "scheduler/model/text.h"
#include "scheduler/scheduler.h"
#include "scheduler/settings/effective_settings.h"
#include "webapp/format/quotas.h"
#include "webapp/http/call.h"
#include "webapp/page/amounts.h"
#include "webapp/page/page.h"
#include "webapp/snapshot/queues.h"

namespace bobbin::webapp {
namespace {

void write_queue_headline(Writer& out, const scheduler::Queue& queue, const scheduler::QueueUsage& usage) {
  out.field("path", queue.path);
  out.field("state", bobbin::to_string(queue.state));
  out.field("leaf", queue.is_leaf());
  out.field("applications", usage.applications);
}

void write_queue_partition(Writer& out, const AmountsWriter& amounts, const Partitions& partitions,
                           const scheduler::Queue& queue, const scheduler::PartitionUsage& row) {
  out.field("name", partitions.name(row.partition));
  amounts.write("guaranteed", queue.capacity(row.partition).effective_min);
  amounts.write("maximum", queue.capacity(row.partition).effective_max);
  amounts.write("used", row.usage.used);
  amounts.write("pending", row.usage.pending);
}

void write_cluster_partitions(Writer& out, const AmountsWriter& amounts, const Partitions& partitions) {
  std::vector<PartitionKey> keys;
  for (PartitionKey key{0}; key.index < partitions.size(); ++key.index) {
    if (partitions[key].exists) keys.push_back(key);
  }
  out.array("partitions", keys, [&](PartitionKey key) {
    out.field("name", partitions.name(key));
    out.field("nodes", partitions[key].nodes);
    amounts.write("total", partitions[key].total);
  });
}

void write_wait_counts(Writer& out, const WaitCounts& waits) {
  out.object("waits", [&] {
    for (std::size_t kind = 0; kind < waits.size(); ++kind) {
      if (waits[kind] > 0) out.field(blocker_name(kind), waits[kind]);
    }
  });
}

void write_queue_user(Writer& out, const AmountsWriter& amounts, const Partitions& partitions,
                      const scheduler::UserUsage& user) {
  out.field("name", user.name);
  out.field("weight", user.weight);
  out.field("activeApplications", user.active_apps);
  out.field("waitingApplications", user.waiting_apps);
  out.array("partitions", user.partitions, [&](const scheduler::UserPartitionUsage& row) {
    out.field("name", partitions.name(row.partition));
    amounts.write("used", row.usage.used);
    amounts.write("pending", row.usage.pending);
    amounts.write("limit", row.limit);
    amounts.write("masters", row.usage.masters);
    amounts.write("masterLimit", row.master_limit);
  });
}

void write_effective_setting(Writer& out, const scheduler::EffectiveSetting& setting) {
  out.field("name", setting.name);
  out.field("value", setting.value);
  if (setting.sources.empty()) return;
  const scheduler::SettingSource& source = setting.sources.front();
  if (source.kind == scheduler::SettingSource::Kind::kAncestor) out.field("inheritedFrom", source.name);
  if (source.text == nullptr || source.kind == scheduler::SettingSource::Kind::kAncestor) return;
  const std::string_view file = source.text->origin.file.text();
  out.field("key", source.text->key);
  out.field("file", file.substr(file.rfind('/') + 1));
  out.field("line", source.text->origin.line);
}

}  // namespace

Outcome get_queue_summaries(Call& call) {
  const auto snapshot = std::make_shared<QueuesSnapshot>(call.service);
  snapshot->count_waits(call.service);
  return call.send_later({"summary", false}, 0, [snapshot](Writer& out) {
    const AmountsWriter amounts(out, snapshot->resources.types);
    write_cluster_partitions(out, amounts, snapshot->partitions);
    out.array("queues", snapshot->order, [&](QueueKey key) {
      const scheduler::Queue& queue = snapshot->tree[key];
      write_queue_headline(out, queue, snapshot->usage[key]);
      write_wait_counts(out, snapshot->waits[key]);
      out.array("partitions", snapshot->usage[key].partitions,
                [&](const auto& row) { write_queue_partition(out, amounts, snapshot->partitions, queue, row); });
    });
  });
}

Outcome get_queue_details(Call& call) {
  const scheduler::State& state = call.service.scheduler().state();
  const QueueKey key = state.tree.find(call.parameters.front()).key;
  if (!key) return Failure{kNotFound, "No single queue is named " + quote(call.parameters.front()) + "."};
  const scheduler::Queue& queue = state.tree[key];
  const scheduler::QueueUsage usage = scheduler::report_queue(state, key);
  return call.send({"summary", false}, [&](Writer& out) {
    const AmountsWriter amounts(out, call.service.resource_types());
    write_queue_headline(out, queue, usage);
    out.array("partitions", usage.partitions, [&](const scheduler::PartitionUsage& row) {
      write_queue_partition(out, amounts, state.partitions, queue, row);
      amounts.write("masters", row.usage.masters);
      amounts.write("masterLimit", row.master_limit);
    });
    out.array("users", usage.users, [&](const auto& user) { write_queue_user(out, amounts, state.partitions, user); });
    write_quotas(out, scheduler::report_quotas(state, key), call.service.resource_types());
    out.array("settings", scheduler::effective_settings(state.tree, key),
              [&](const scheduler::EffectiveSetting& setting) { write_effective_setting(out, setting); });
  });
}

}  // namespace bobbin::webapp

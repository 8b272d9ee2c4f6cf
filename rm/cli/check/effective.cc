#include "rm/cli/check/effective.h"

#include <boost/json/value.hpp>
#include <cmath>
#include <functional>

#include "rm/cli/views/text_table.h"
#include "scheduler/limits/master_limit.h"
#include "scheduler/limits/user_limit.h"
#include "scheduler/model/text.h"
#include "scheduler/queues/blame.h"
#include "scheduler/scheduler.h"
#include "scheduler/settings/effective_settings.h"

namespace bobbin::cli {
namespace {

using scheduler::SettingSource;

/// Each takes a copy of the scheduler.
constexpr int kMaxSampleQueues = 200;

struct QueueVisitor {
  std::function<void(const scheduler::State&, QueueKey)> queue;
  std::function<void(const std::string& path, const std::string& reason)> no_sample;
};

void visit_queues_and_samples(const scheduler::Scheduler& idle, const QueueVisitor& visit) {
  int samples = 0;
  for (const QueueKey key : idle.tree().subtree()) {
    visit.queue(idle.state(), key);
    const scheduler::Queue& queue = idle.tree()[key];
    if (!queue.creates_flexibly && queue.kind != scheduler::QueueKind::kManagedParent) continue;
    const std::string path = std::string(queue.path).append(".(new)");
    if (++samples > kMaxSampleQueues) {
      visit.no_sample(path, "Only the first " + std::to_string(kMaxSampleQueues) + " such queues are shown");
      continue;
    }
    scheduler::Scheduler trial = idle;
    if (const Result<QueueKey> sample = trial.open_queue({.queue = path})) {
      visit.queue(trial.state(), *sample);
    } else {
      visit.no_sample(path, sample.error().message);
    }
  }
}

/// A source with its key and place looked up. `key` is empty where nothing was written.
struct TracedSource {
  std::string_view kind;
  std::string_view queue;
  std::string_view key;
  Origin origin;
};

std::vector<TracedSource> trace_sources(const scheduler::EffectiveSetting& setting,
                                        const conf::Properties& properties) {
  std::vector<TracedSource> traced;
  for (const SettingSource& source : setting.sources) {
    if (source.kind == SettingSource::Kind::kScheduler) {
      const conf::Property* written = properties.find(source.name);
      if (written != nullptr) traced.push_back({"scheduler", "", source.name, written->origin});
    } else if (source.text == nullptr) {
      traced.push_back({"inherited", source.name});
    } else {
      const std::string_view kind = source.kind == SettingSource::Kind::kTemplate ? "template" : "queue";
      traced.push_back({source.name.empty() ? kind : "inherited", source.name, source.text->key, source.text->origin});
    }
  }
  return traced;
}

std::string traced_source_text(const TracedSource& source) {
  const std::string& file = source.origin.file.text();
  std::string place = file.empty() ? "default" : file.substr(file.rfind('/') + 1);
  if (source.origin.line > 0) place.append(":").append(std::to_string(source.origin.line));
  if (source.kind == "inherited") return place.append(", inherited from ").append(source.queue);
  if (source.kind == "scheduler") return place.append(", for all queues");
  return source.kind == "template" ? place.append(", template") : place;
}

struct QueueAmount {
  std::string_view json_name;
  std::string_view title;
  Resource amount;
};

std::vector<QueueAmount> queue_amounts(const scheduler::State& state, QueueKey key,
                                       const scheduler::QueueCapacity& row) {
  std::vector<QueueAmount> amounts{{"guarantee", "guarantee", row.effective_min},
                                   {"maximum", "maximum", row.effective_max}};
  if (!state.tree[key].is_leaf()) return amounts;
  const Resource masters = scheduler::master_limit(state, key, row.partition);
  amounts.push_back(
      {"oneUser", "one user", min_each(scheduler::user_ceiling(state, key, {row.partition}), row.effective_max)});
  amounts.push_back({"masters", "masters", masters});
  amounts.push_back(
      {"mastersOfOneUser", "one user's masters", scheduler::user_master_limit(state, key, row.partition, masters, 1)});
  return amounts;
}

std::string percent_of_whole(float fraction) {
  return scheduler::show_number(std::isfinite(fraction) ? std::round(fraction * 10'000) / 100 : 0) + "%";
}

void add_amount_rows(TextTable& table, const scheduler::State& state, QueueKey key) {
  const scheduler::Queue& queue = state.tree[key];
  for (const scheduler::QueueCapacity& row : queue.capacities.rows()) {
    const std::string& label = state.partitions.name(row.partition);
    const std::string where = label.empty() ? "" : std::string(" on ").append(label);
    const auto add = [&](std::string_view title, std::string value) {
      table.add({std::string("  = ").append(title).append(where), std::move(value), ""});
    };
    if (!state.partitions[row.partition].total.is_zero()) {
      for (const QueueAmount& each : queue_amounts(state, key, row)) {
        add(each.title, state.calculator().dominant() ? state.spec().resource_types.describe(each.amount)
                                                      : with_thousands(each.amount.memory_mb()).append(" MB"));
      }
    } else if (state.spec().legacy_queue_mode && queue.mode != scheduler::CapacityMode::kAbsolute) {
      add("guarantee", percent_of_whole(row.absolute_capacity));
      add("maximum", percent_of_whole(row.absolute_maximum));
    }
  }
}

std::string queue_settings_text(const scheduler::State& state, QueueKey key, const conf::Properties& properties) {
  TextTable table({{printable(state.tree[key].path)}, {"VALUE"}, {"FROM"}});
  for (scheduler::EffectiveSetting& setting : scheduler::effective_settings(state.tree, key)) {
    std::vector<std::string> places;
    std::ranges::transform(trace_sources(setting, properties), std::back_inserter(places), traced_source_text);
    table.add({std::string("  ").append(setting.name), setting.value.empty() ? "none" : std::move(setting.value),
               places.empty() ? "default" : join(places, "; ")});
  }
  add_amount_rows(table, state, key);
  return table.text();
}

boost::json::object setting_json(const scheduler::EffectiveSetting& setting, const conf::Properties& properties) {
  boost::json::array sources;
  for (const TracedSource& source : trace_sources(setting, properties)) {
    boost::json::object entry{{"kind", source.kind}};
    if (!source.queue.empty()) entry["queue"] = source.queue;
    if (!source.key.empty()) entry["key"] = source.key;
    if (!source.origin.file.empty()) entry["file"] = source.origin.file.text();
    if (source.origin.line > 0) entry["line"] = source.origin.line;
    sources.push_back(std::move(entry));
  }
  return {{"value", setting.value}, {"from", std::move(sources)}};
}

boost::json::object queue_settings_json(const scheduler::State& state, QueueKey key,
                                        const conf::Properties& properties) {
  boost::json::object settings;
  for (const scheduler::EffectiveSetting& setting : scheduler::effective_settings(state.tree, key)) {
    settings[setting.name] = setting_json(setting, properties);
  }
  const ResourceTypes& types = state.spec().resource_types;
  boost::json::array partitions;
  for (const scheduler::QueueCapacity& row : state.tree[key].capacities.rows()) {
    if (state.partitions[row.partition].total.is_zero()) continue;
    boost::json::object partition{{"label", state.partitions.name(row.partition)}};
    for (const QueueAmount& each : queue_amounts(state, key, row)) {
      boost::json::object& amounts = partition[each.json_name].emplace_object();
      for (std::size_t type = 0; type < state.calculator().counted_types(); ++type) {
        amounts[types.list[type].name] = each.amount[type];
      }
    }
    partitions.push_back(std::move(partition));
  }
  return {{"path", state.tree[key].path},
          {"leaf", state.tree[key].is_leaf()},
          {"settings", std::move(settings)},
          {"partitions", std::move(partitions)}};
}

}  // namespace

std::string effective_text(const scheduler::Scheduler& idle, const conf::Properties& properties) {
  std::string text;
  visit_queues_and_samples(
      idle,
      {[&](const scheduler::State& state, QueueKey key) { text += queue_settings_text(state, key, properties) + "\n"; },
       [&](const std::string& path, const std::string& reason) { text += printable(path + ": " + reason) + "\n\n"; }});
  return text;
}

boost::json::array effective_json(const scheduler::Scheduler& idle, const conf::Properties& properties) {
  boost::json::array queues;
  visit_queues_and_samples(idle, {[&](const scheduler::State& state, QueueKey key) {
                                    queues.push_back(queue_settings_json(state, key, properties));
                                  },
                                  [&](const std::string& path, const std::string& reason) {
                                    queues.push_back(boost::json::object{{"path", path}, {"unavailable", reason}});
                                  }});
  return queues;
}

}  // namespace bobbin::cli

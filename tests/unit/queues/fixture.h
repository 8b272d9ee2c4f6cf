#pragma once

#include <gmock/gmock.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "conf/capacity/scheduler_reader.h"
#include "scheduler/model/text.h"
#include "scheduler/queues/queue_tree.h"

namespace bobbin::scheduler {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

using Messages = std::vector<std::string>;

/// A queue tree in a cluster of 16,384 MB and 16 vcores, with made-up applications.
class QueuesTest : public testing::Test, public QueueLoad {
 protected:
  QueuesTest() { partitions.cluster_total = partitions.edit(kDefaultPartition).total = {16384, 16}; }

  /// Sets KEY=VALUE pairs, which spaces or semicolons divide. Each key gets the next line of c.xml.
  void set(std::string_view pairs) {
    for (const std::string& pair : split_list(pairs, pairs.find(';') == std::string_view::npos ? " " : ";")) {
      const std::string key = pair.substr(0, pair.find('='));
      properties.set(key.starts_with("yarn.") ? key : std::string(kCapacityPrefix).append(key),
                     pair.substr(key.size() + 1), {"c.xml", ++line_});
    }
  }
  void unset(std::string_view key) { properties.erase(std::string(kCapacityPrefix).append(key)); }

  /// Starts, or reloads if a start has succeeded. Returns the errors, and keeps the warnings in `warnings`.
  Messages load(std::string_view pairs = "") {
    set(pairs);
    Problems problems;
    conf::Reader reader(properties, problems);
    const auto spec = std::make_shared<const SchedulerSpec>(conf::read_scheduler_spec(reader, resources));
    Result<QueueTree, Problems> built =
        tree_ ? tree_->reload(spec, partitions, *this) : QueueTree::build(spec, partitions);
    if (!built) problems.insert(problems.end(), built.error().begin(), built.error().end());
    Messages errors;
    warnings.clear();
    for (const Problem& problem : problems) {
      (problem.severity == Problem::Severity::kError ? errors : warnings).push_back(to_string(problem));
    }
    if (errors.empty()) tree_ = std::make_unique<QueueTree>(std::move(*built));
    return errors;
  }

  QueueTree& tree() { return *tree_; }
  QueueKey key(std::string_view name) { return tree().find(name).key; }
  const Queue& queue(std::string_view name) { return tree()[key(name)]; }
  const QueueCapacity& capacity(std::string_view name) { return queue(name).capacity(kDefaultPartition); }
  /// The refusal, or nothing.
  std::string create(std::string_view path) {
    const Result<QueueKey> created = tree().create_leaf(path, partitions);
    return created ? "" : created.error().message;
  }

  /// Gives the leaf one application, newer than all others.
  void occupy(std::string_view leaf) { busy_[key(leaf)] = ApplicationId{1, ++line_}; }
  void vacate(QueueKey leaf) { busy_.erase(leaf); }

  int applications(QueueKey top) const override {
    int count = 0;
    for (const auto& [leaf, application] : busy_) {
      for (QueueKey above = leaf; above; above = (*tree_)[above].parent) count += static_cast<int>(above == top);
    }
    return count;
  }
  std::optional<ApplicationId> oldest_application(QueueKey leaf) const override {
    return busy_.contains(leaf) ? std::optional(busy_.at(leaf)) : std::nullopt;
  }

  conf::ResourceSpec resources;
  conf::Properties properties;
  Partitions partitions;
  Messages warnings;

 private:
  std::unique_ptr<QueueTree> tree_;
  std::map<QueueKey, ApplicationId> busy_;
  int line_ = 0;
};

}  // namespace bobbin::scheduler

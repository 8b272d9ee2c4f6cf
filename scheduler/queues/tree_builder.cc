#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <set>

#include "scheduler/queues/blame.h"
#include "scheduler/queues/queue_tree.h"
#include "scheduler/queues/reload_rules.h"
#include "scheduler/queues/resolver.h"
#include "scheduler/queues/sibling_order.h"
#include "scheduler/queues/sibling_rules.h"

namespace bobbin::scheduler {
namespace {

class NoApplications : public QueueLoad {
 public:
  int applications(QueueKey) const override { return 0; }
  std::optional<ApplicationId> oldest_application(QueueKey) const override { return std::nullopt; }
};

/// A template's fault is found once for each queue that was made from it.
void drop_repeats(Problems& problems) {
  std::set<std::pair<std::string, std::string>> seen;
  std::erase_if(problems, [&](const Problem& problem) { return !seen.emplace(problem.key, problem.message).second; });
}

}  // namespace

/// Walks a spec from the root, and makes each queue anew under its old key. A start has an empty old tree.
class TreeBuilder {
 public:
  TreeBuilder(const QueueTree& old, std::shared_ptr<const SchedulerSpec> spec, const Partitions& partitions,
              const QueueLoad& load)
      : old_(old), partitions_(partitions), load_(load) {
    tree_.spec_ = std::move(spec);
    const std::size_t expected = tree_.spec().queues.size();
    tree_.queues_ = old.queues_.blank_copy(expected);
    tree_.by_path_ = old.by_path_;
    tree_.by_path_.reserve(expected);
    tree_.by_short_name_ = old.by_short_name_;
    tree_.by_short_name_.reserve(expected);
    placed_.reserve(expected);
    for (const std::string& label : tree_.spec().named_labels) partitions_.intern(label);
  }

  Result<QueueTree, Problems> run(Partitions& partitions) && {
    place_listed({}, kRootQueue, {});
    for (const QueueKey key : old_.keys()) {
      if (!placed_.contains(key)) retire(key);
    }
    if (!problems_.empty()) {
      drop_repeats(problems_);
      return std::move(problems_);
    }
    tree_.rebalance(partitions_, load_, QueueTree::Occasion::kReload);
    partitions = std::move(partitions_);
    return std::move(tree_);
  }

 private:
  /// What a queue hands down about its state.
  struct Ancestry {
    /// The state that it would have after a start.
    QueueState as_written = QueueState::kRunning;
    /// This reload stops it or one of its ancestors.
    bool stopping = false;
  };

  const Queue* at(QueueKey key) const { return key ? &tree_[key] : nullptr; }

  QueueKey key_before(std::string_view path) const {
    const auto found = old_.by_path_.find(path);
    return found == old_.by_path_.end() ? QueueKey() : found->second;
  }

  QueueKind kind_of(const QueueSpec& written, QueueKey parent, QueueKey before) const {
    if (written.settings.legacy_creation.value_or(false)) return QueueKind::kManagedParent;
    const bool was_created_parent =
        before && !old_[before].is_leaf() && old_[before].creation != CreationMethod::kStatic;
    return written.describes_parent() || was_created_parent || !parent ? QueueKind::kParent : QueueKind::kLeaf;
  }

  QueueKey place_listed(QueueKey parent, std::string_view name, Ancestry ancestry) {
    Queue queue = outline_queue(at(parent), name, QueueKind::kLeaf);
    const QueueSpec& written = tree_.spec().queue(queue.path);
    QueueKey before = key_before(queue.path);
    queue.parent = parent;
    queue.kind = kind_of(written, parent, before);
    queue.settings = std::shared_ptr<const QueueSettings>(tree_.spec_, &written.settings);
    Resolver(tree_.spec(), partitions_, problems_).resolve(queue, at(parent));
    queue.state = ancestry.as_written = initial_state(queue, ancestry.as_written, problems_);
    if (!parent && !written.describes_parent()) {
      problems_.push_back(blame(queue, "queues", "the root has no queues; list at least one here, such as default"));
    }

    if (before) check_conversion(old_[before], queue, problems_);
    if (before && old_[before].is_leaf() != queue.is_leaf()) before = {};
    const QueueKey key = before ? keep(before, std::move(queue), ancestry) : tree_.add(std::move(queue));
    placed_.insert(key);
    place_children(key, before, ancestry);
    return key;
  }

  void keep_created(QueueKey key, Ancestry ancestry) {
    const Queue& before = old_[key];
    Queue queue = tree_.resolve_created(tree_[before.parent], before.name, before.kind, partitions_, problems_);
    queue.parent = before.parent;
    queue.marked_idle = before.marked_idle;
    tree_.revoke_guarantees(tree_[before.parent], queue);
    keep(key, std::move(queue), ancestry);
    placed_.insert(key);
    place_children(key, key, ancestry);
  }

  /// Puts `queue` in the place of its predecessor, whose state carries over unless the file orders a change.
  QueueKey keep(QueueKey key, Queue queue, Ancestry& ancestry) {
    const Queue& before = old_[key];
    check_survivor(before, queue, tree_.spec(), problems_);
    const std::optional<QueueState> written = queue.settings->state;
    const bool start_refused = written == QueueState::kRunning && queue.state != QueueState::kRunning;
    ancestry.stopping |= before.state == QueueState::kRunning && written == QueueState::kStopped;
    queue.state = before.state;
    if (ancestry.stopping) {
      queue.state = load_.applications(key) > 0 ? QueueState::kDraining : QueueState::kStopped;
    } else if (written == QueueState::kRunning && before.state != QueueState::kRunning && !start_refused) {
      queue.state = initial_state(queue, queue.parent ? tree_[queue.parent].state : QueueState::kRunning, problems_);
    }
    tree_.queues_[key] = std::move(queue);
    return key;
  }

  /// `before` is the parent's key if it was there before, and empty if it is new.
  void place_children(QueueKey parent, QueueKey before, Ancestry ancestry) {
    if (tree_[parent].is_leaf()) return;
    const std::vector<QueueKey> listed = place_listed_children(parent, ancestry);
    // A name that is listed twice counts twice towards the sum, as in Hadoop.
    const bool sound = check(parent, listed);

    std::vector<QueueKey> children;
    boost::unordered_flat_set<QueueKey> seen;
    std::ranges::copy_if(listed, std::back_inserter(children), [&](QueueKey key) { return seen.insert(key).second; });
    if (before) {
      for (const QueueKey child : old_[before].children) {
        if (old_[child].creation == CreationMethod::kStatic) continue;
        if (!placed_.contains(tree_.by_path_.at(old_[child].path))) keep_created(child, ancestry);
      }
      children = surviving_children(before, children);
      if (tree_[parent].kind == QueueKind::kManagedParent) {
        check_room_for_leaves(old_, parent, tree_[parent], problems_);
      } else if (sound) {
        check(parent, children);
      }
    }
    tree_.queues_[parent].children = std::move(children);
  }

  std::vector<QueueKey> place_listed_children(QueueKey parent, Ancestry ancestry) {
    std::vector<QueueKey> listed;
    if (tree_[parent].creation != CreationMethod::kStatic) return listed;
    const std::vector<std::string>& names = tree_.spec().queue(tree_[parent].path).children;
    TextMap<QueueKey> by_name;
    by_name.reserve(names.size());
    for (const std::string& name : names) {
      QueueKey& key = by_name[name];
      if (!key) key = place_listed(parent, name, ancestry);
      listed.push_back(key);
    }
    return listed;
  }

  std::vector<QueueKey> surviving_children(QueueKey parent, const std::vector<QueueKey>& listed) const {
    const auto paths_of = [](const QueueTree& tree, const std::vector<QueueKey>& keys) {
      std::vector<std::string_view> paths(keys.size());
      std::ranges::transform(keys, paths.begin(), [&](QueueKey key) { return std::string_view(tree[key].path); });
      return paths;
    };
    std::vector<std::string_view> paths = paths_of(old_, old_[parent].children);
    if (tree_[parent].kind != QueueKind::kManagedParent || !listed.empty()) {
      paths = order_after_reload(std::move(paths), paths_of(tree_, listed));
    }
    std::vector<QueueKey> children;
    for (const std::string_view path : paths) {
      const QueueKey key = tree_.by_path_.find(path)->second;
      if (placed_.contains(key) && tree_[key].parent == parent) children.push_back(key);
    }
    return children;
  }

  bool check(QueueKey parent, const std::vector<QueueKey>& children) {
    std::vector<const Queue*> siblings(children.size());
    std::ranges::transform(children, siblings.begin(), [&](QueueKey key) { return &tree_[key]; });
    const std::size_t known = problems_.size();
    check_siblings(tree_[parent], siblings, tree_.spec(), partitions_, problems_);
    return problems_.size() == known;
  }

  void retire(QueueKey key) {
    const Queue& queue = old_[key];
    tree_.queues_[key] = queue;
    if (!queue.detached) {
      const bool converted = tree_.by_path_.at(queue.path) != key;
      if (!converted) check_removal(queue, old_, tree_.spec(), problems_);
      tree_.forget_name(key);
    }
    if (load_.applications(key) == 0) {
      tree_.queues_.erase(key);
      return;
    }
    tree_.queues_[key].detached = true;
    tree_.queues_[key].children.clear();
  }

  const QueueTree& old_;
  QueueTree tree_;
  Partitions partitions_;
  const QueueLoad& load_;
  Problems problems_;
  /// The queues of the new tree.
  boost::unordered_flat_set<QueueKey> placed_;
};

Result<QueueTree, Problems> QueueTree::build(std::shared_ptr<const SchedulerSpec> spec, Partitions& partitions) {
  return TreeBuilder(QueueTree(), std::move(spec), partitions, NoApplications()).run(partitions);
}

Result<QueueTree, Problems> QueueTree::reload(std::shared_ptr<const SchedulerSpec> spec, Partitions& partitions,
                                              const QueueLoad& load) const {
  if (spec->resource_types != spec_->resource_types) {
    return Problems{{.key = "yarn.resource-types",
                     .message = "the resource types cannot change while the server runs; undo the change, or restart"}};
  }
  return TreeBuilder(*this, keep_start_settings(*spec_, std::move(spec)), partitions, load).run(partitions);
}

Problems check_queues(std::shared_ptr<const SchedulerSpec> spec) {
  Partitions partitions;
  const Result<QueueTree, Problems> tree = QueueTree::build(std::move(spec), partitions);
  return tree ? Problems() : tree.error();
}

}  // namespace bobbin::scheduler

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/model/ids.h"
#include "scheduler/model/partitions.h"
#include "scheduler/model/problem.h"
#include "scheduler/model/result.h"
#include "scheduler/model/scheduler_spec.h"
#include "scheduler/model/slots.h"
#include "scheduler/queues/queue.h"

namespace bobbin::scheduler {

/// What the tree needs to know about running applications.
class QueueLoad {
 public:
  virtual ~QueueLoad() = default;
  /// The unfinished applications in the queue and below it.
  virtual int applications(QueueKey queue) const = 0;
  /// The lowest id among a leaf's unfinished applications.
  virtual std::optional<ApplicationId> oldest_application(QueueKey leaf) const = 0;
};

/// Whom an ACL is checked for.
struct Requester {
  std::string_view user;
  std::span<const std::string> groups;
  /// Whoever acts on behalf of `user`, if anyone does.
  std::string_view real_user;
};

struct FoundQueue {
  /// Empty if the name is unknown or ambiguous.
  QueueKey key;
  /// Several queues have this short name.
  bool ambiguous = false;
};

/// The queues as configured, given the cluster's size. Holds nothing about usage.
///
/// A queue keeps its key for as long as it exists; one that changes between leaf and parent counts as a new queue. The
/// key of a removed queue is reused, but never by the call that removed it.
class QueueTree {
 public:
  /// The tree for a start, or every reason why the spec makes none. Interns the labels that the spec names.
  static Result<QueueTree, Problems> build(std::shared_ptr<const SchedulerSpec> spec, Partitions& partitions);
  /// The tree after a reload, with its capacities computed: `build`'s rules, and those for stopping, removing and
  /// converting queues. A failure leaves `partitions` as it was. The new tree's spec keeps the old values of the
  /// settings that `restart_warnings` names.
  Result<QueueTree, Problems> reload(std::shared_ptr<const SchedulerSpec> spec, Partitions& partitions,
                                     const QueueLoad& load) const;

  const SchedulerSpec& spec() const { return *spec_; }
  const std::shared_ptr<const SchedulerSpec>& shared_spec() const { return spec_; }

  static constexpr QueueKey root() { return QueueKey{0}; }
  const Queue& operator[](QueueKey key) const { return queues_[key]; }
  bool contains(QueueKey key) const { return queues_.contains(key); }
  /// Every key's index is below this.
  std::size_t bound() const { return queues_.bound(); }
  /// Ascending; detached queues included.
  std::vector<QueueKey> keys() const { return queues_.keys(); }
  /// `top` and everything below it, depth first, each parent before its children.
  std::vector<QueueKey> subtree(QueueKey top = root()) const;
  /// By full path or short name.
  FoundQueue find(std::string_view name) const;

  /// Recomputes the capacities and application limits for the partitions' totals. The result depends only on those
  /// totals and not on earlier ones, so calls may be put off and merged. Takes time in proportion to the tree.
  void update_capacities(const Partitions& partitions);

  /// Creates a leaf, and any parents that it lacks, by legacy or flexible creation. The capacities must be up to date,
  /// and stay so. `path` is "PARENT.LEAF", where PARENT may start with a short name. A refusal changes nothing.
  Result<QueueKey> create_leaf(std::string_view path, const Partitions& partitions);
  /// One round of the expiry monitor: removes the flexibly created queues that were idle in the last round too, and
  /// updates the capacities. Returns their keys.
  std::vector<QueueKey> expire_idle_queues(const Partitions& partitions, const QueueLoad& load);
  /// One round of the management monitor: idle leaves of managed parents give their guarantee to waiting ones. Returns
  /// whether any capacity changed.
  bool rebalance_managed_queues(const Partitions& partitions, const QueueLoad& load);
  /// Call after an application has left `leaf`: it and its ancestors go from draining to stopped once they are empty.
  void finish_draining(QueueKey leaf, const QueueLoad& load);
  /// Call when an application is recovered into `leaf`: it and its ancestors drain if they were stopped.
  void resume_draining(QueueKey leaf);

  /// Whether the list of the queue or of an ancestor admits the user. Does not look at `yarn.acl.enable`.
  bool has_access(QueueKey queue, QueueAcl acl, const Requester& who) const;
  /// Whether the user has the submit or the administer right on the named queue, or would have once `create_leaf` made
  /// it. True if ACLs are off, and if there is no such queue and none could be made: that is refused for its own
  /// reason.
  bool may_submit(std::string_view name, const Requester& who) const;
  /// The priority that an application gets: the default if it asks for none, held to the cluster's maximum. Fails with
  /// `kAccessDenied` if the priority ACLs forbid it. `queue` is empty for a queue that does not exist yet.
  Result<int32_t> admit_priority(QueueKey queue, std::optional<int32_t> requested, const Requester& who) const;
  /// The priority that the workflow mappings give an application with these tags, if they override its own.
  std::optional<int32_t> workflow_priority(QueueKey queue, std::span<const std::string> tags) const;

  /// The template for children of the queue at `path`, with those of matching wildcard paths filled in.
  QueueSettings child_template(std::string_view path, TemplateKind kind) const;

 private:
  friend class TreeBuilder;

  /// The queues that a path lacks.
  struct Gap {
    /// The deepest queue on the path that exists.
    QueueKey base;
    /// The names below it, top down.
    std::vector<std::string> names;
  };

  enum class Occasion : uint8_t { kReload, kMonitor };

  QueueTree() = default;
  /// Neither touches the parent's list of children.
  QueueKey add(Queue queue);
  void forget_name(QueueKey key);

  void update_capacities_below(QueueKey parent, const Partitions& partitions);

  Result<Gap> find_gap(std::string_view path) const;
  /// Whether the gap's base creates queues, and to that depth.
  Result<void> check_creation(const Gap& gap) const;
  Result<std::vector<Queue>> plan_creation(const Gap& gap, const Partitions& partitions) const;
  /// All of a parent's templates that apply to one kind of child, merged.
  QueueSettings template_for(std::string_view parent_path, CreationMethod method, QueueKind kind) const;
  /// Resolves a queue that no file lists, from its parent's templates.
  Queue resolve_created(const Queue& parent, std::string_view name, QueueKind kind, const Partitions& partitions,
                        Problems& problems) const;

  /// Gives a new leaf of a managed parent the guarantees that there is room for.
  Result<void> admit_managed_leaf(QueueKey managed_parent, Queue& leaf, const Partitions& partitions);
  /// A reload takes a managed parent's guarantees back, and then hands them to the leaves that have applications.
  void revoke_guarantees(const Queue& parent, Queue& leaf) const;
  /// Leaves the capacities up to date, whether or not any guarantee moves.
  bool rebalance(const Partitions& partitions, const QueueLoad& load, Occasion occasion);
  bool rebalance_parent(QueueKey managed_parent, const Partitions& partitions, const QueueLoad& load,
                        Occasion occasion);

  std::shared_ptr<const SchedulerSpec> spec_;
  Slots<QueueKey, Queue> queues_;
  TextMap<QueueKey> by_path_;
  TextMap<boost::container::small_vector<QueueKey, 1>> by_short_name_;
};

/// What `QueueTree::build` would refuse. Report it together with the problems found while the spec was read.
Problems check_queues(std::shared_ptr<const SchedulerSpec> spec);
/// A warning for each change that a reload cannot apply.
Problems restart_warnings(const SchedulerSpec& running, const SchedulerSpec& loaded);

}  // namespace bobbin::scheduler

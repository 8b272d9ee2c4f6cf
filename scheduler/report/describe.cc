#include <string>

#include "scheduler/model/text.h"
#include "scheduler/quotas/accounts.h"
#include "scheduler/report/waits.h"

namespace bobbin::scheduler {
namespace {

class Describer {
 public:
  Describer(const State& state, const Application& app, QueueKey leaf) : state_(state), app_(app), leaf_(leaf) {}

  std::string operator()(const blocker::NoNodes& why) const {
    if (state_.nodes.size() == 0) return "no healthy node has registered.";
    return "no healthy node is in " + partition(why.partition) + ".";
  }
  std::string operator()(const blocker::ParallelApps& why) const {
    const std::string count = " already runs " + std::to_string(why.running) + " of at most " +
                              std::to_string(why.limit) + " applications. Raise ";
    if (why.queue) return path(why.queue) + count + key(why.queue, "max-parallel-apps") + ".";
    return user() + count + std::string(kCapacityPrefix) + "user." + state_.user_names[app_.user] +
           ".max-parallel-apps.";
  }
  std::string operator()(const blocker::AmLimit& why) const {
    return (why.per_user ? "the masters of " + user() : "masters") + " in " + path(why.queue) + on(why.partition) +
           " hold " + size(why.used) + " of a limit of " + size(why.limit) + ", and this one needs " +
           size(why.needed) + ". Raise " + key(why.queue, why.partition, "maximum-am-resource-percent") +
           (why.per_user ? " or " + key(why.queue, "user-limit-factor") : "") + ".";
  }
  std::string operator()(const blocker::AwaitsActivation& /*why*/) const {
    return "the limits would admit it now, and are next looked at when an application or a node comes or goes, or the "
           "queues are reloaded.";
  }
  std::string operator()(const blocker::QueueGone& why) const {
    return "a reload removed or converted " + path(why.queue) + ". Move the application to another queue.";
  }
  std::string operator()(const blocker::QueueMax& why) const {
    return path(why.queue) + on(why.partition) + " holds " + size(why.used) + " of a maximum of " + size(why.limit) +
           ", and the request needs " + size(why.needed) + ". Raise " +
           key(why.queue, why.partition, "maximum-capacity") + ".";
  }
  std::string operator()(const blocker::UserLimit& why) const {
    const bool shared = state_.tree[why.queue].user_limit_percent < 100 && state_.leaf(why.queue).active_users > 1;
    return user() + " holds " + size(why.used) + " in " + path(why.queue) + on(why.partition) + ", over the limit of " +
           size(why.limit) + " for one user. Raise " + key(why.queue, "user-limit-factor") +
           (shared ? " or " + key(why.queue, "minimum-user-limit-percent") : "") + ".";
  }
  std::string operator()(const blocker::QuotaResources& why) const {
    std::size_t type = 0;
    while (why.used[type] + why.needed[type] <= why.limit[type]) ++type;
    return holder(why.entry) + " holds " + amount(why.used, type) + " of a quota of " + amount(why.limit, type) +
           " in " + path(why.entry.queue) + ", and this needs " + amount(why.needed, type) + ". Raise " +
           key(why.entry, "maximum-resources") + ".";
  }
  std::string operator()(const blocker::QuotaApps& why) const {
    return holder(why.entry) + " already runs " + std::to_string(why.running) + " of a quota of " +
           std::to_string(why.limit) + " applications in " + path(why.entry.queue) + ". Raise " +
           key(why.entry, "maximum-applications") + ".";
  }
  std::string operator()(const blocker::WrongPartition& why) const {
    return path(why.queue) + " may not use " + partition(why.partition) + ". Add it to " +
           key(why.queue, "accessible-node-labels") + ".";
  }
  std::string operator()(const blocker::BorrowingWait& why) const {
    return "it may borrow a labelled node after " + offers(why.offers, why.needed);
  }
  std::string operator()(const blocker::LocalityWait& why) const {
    if (why.strict) return "it takes only the hosts or racks that it names, and none of them has been free for it.";
    return "it holds out for the hosts or racks that it names, and takes any node after " +
           offers(why.offers, why.needed);
  }
  std::string operator()(const blocker::Blacklisted& /*why*/) const {
    return "every node with room is on its blacklist.";
  }
  std::string operator()(const blocker::TooLarge& why) const {
    return "it needs " + size(why.needed) + ", and no node" + on(why.partition) + " has more than " +
           size(why.node_size) + ". Ask for less, or add a larger node.";
  }
  std::string operator()(const blocker::NodeFull& why) const {
    return "it needs " + size(why.needed) + ", and no node" + on(why.partition) + " has more than " + size(why.free) +
           " free.";
  }
  std::string operator()(const blocker::Reserved& why) const {
    return "it has reserved " + std::to_string(why.nodes) + (why.nodes == 1 ? " node" : " nodes") +
           ", and starts there when enough room is free.";
  }
  std::string operator()(const blocker::AwaitsTurn& /*why*/) const {
    return "there is room, which is given out at the next heartbeats, after any requests that come before it.";
  }

 private:
  std::string size(const Resource& resource) const {
    if (state_.calculator().dominant()) return "<" + state_.spec().resource_types.describe(resource) + ">";
    return with_thousands(resource.memory_mb()) + " MB";
  }
  const std::string& path(QueueKey queue) const { return state_.tree[queue].path; }
  std::string user() const { return "user " + quote(state_.user_names[app_.user]); }
  std::string partition(PartitionKey key) const {
    return key == kDefaultPartition ? "the default partition" : "partition " + quote(state_.partitions.name(key));
  }
  std::string on(PartitionKey key) const { return key == kDefaultPartition ? "" : " of " + partition(key); }
  std::string key(QueueKey queue, const std::string& setting) const {
    return std::string(kCapacityPrefix) + path(queue) + "." + setting;
  }
  std::string key(QueueKey queue, PartitionKey label, const std::string& setting) const {
    if (label == kDefaultPartition) return key(queue, setting);
    return key(queue, "accessible-node-labels." + state_.partitions.name(label) + "." + setting);
  }
  std::string amount(const Resource& resource, std::size_t type) const {
    const ResourceType& named = state_.spec().resource_types.list[type];
    return with_thousands(resource[type]) + (type == kMemory ? " MB" : named.unit + " " + named.name);
  }
  std::string holder_name(const blocker::QuotaEntry& entry) const {
    const std::vector<QuotaAccount> accounts = quotas_covering(state_, app_, leaf_);
    return std::ranges::find(accounts, entry.kind, &QuotaAccount::kind)->holder;
  }
  std::string holder(const blocker::QuotaEntry& entry) const {
    if (entry.kind == QuotaKind::kGroup && entry.by_wildcard) return "the pool of other groups";
    return std::string(to_string(entry.kind)) + " " + quote(holder_name(entry));
  }
  std::string key(const blocker::QuotaEntry& entry, const std::string& setting) const {
    const std::string name = entry.by_wildcard ? std::string(kQuotaWildcard) : holder_name(entry);
    return key(entry.queue, std::string(to_string(entry.kind)) + "-quota." + name + "." + setting);
  }
  static std::string offers(int64_t had, int64_t needed) {
    return std::to_string(needed) + " offers; the next is number " + std::to_string(had) + ".";
  }

  const State& state_;
  const Application& app_;
  const QueueKey leaf_;
};

}  // namespace

std::string describe(const State& state, AppKey key, const Blocker& blocker) {
  const Application& app = state.apps[key];
  return (app.awaits_master ? "Master waits: " : "A request waits: ") + describe_cause(state, key, blocker, app.queue);
}

std::string describe_cause(const State& state, AppKey app, const Blocker& blocker, QueueKey leaf) {
  return std::visit(Describer(state, state.apps[app], leaf), blocker);
}

}  // namespace bobbin::scheduler

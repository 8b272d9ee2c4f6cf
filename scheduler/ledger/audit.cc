#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "scheduler/ledger/ledger.h"
#include "scheduler/order/app_order.h"
#include "scheduler/order/queue_order.h"

namespace bobbin::scheduler {
namespace {

using UsageByPartition = KeyedVector<PartitionKey, Usage>;

class Auditor {
 public:
  explicit Auditor(const State& state) : state_(state) {}

  std::vector<std::string> run() && {
    recount_containers();
    recount_nodes();
    for (const AppKey app : state_.apps.keys()) recount_application(app);
    for (const QueueKey queue : state_.tree.keys()) check_queue(queue);
    for (const QuotaKey account : state_.quotas.accounts.keys()) check_quota(state_.quotas.accounts[account]);
    return std::move(faults_);
  }

 private:
  void expect(bool holds, std::string_view subject, std::string_view fault) {
    if (!holds) faults_.push_back(std::string(subject).append(": ").append(fault));
  }

  bool same(const UsageByPartition& left, const UsageByPartition& right) const {
    for (PartitionKey partition{0}; partition.index < state_.partitions.size(); ++partition.index) {
      if (left[partition] != right[partition]) return false;
    }
    return true;
  }

  void recount_containers() {
    for (const ContainerKey key : state_.containers.keys()) {
      const Container& container = state_.containers[key];
      if (container.on_node) on_nodes_.edit(container.node) += container_usage(container.size, 1);
      if (!container.held) continue;
      const auto& listed = state_.apps[container.app].containers;
      if (!container.on_node || container.position >= listed.size() || listed[container.position] != key) {
        expect(false, to_string(container.id), "is held, but missing from its node or its application");
        continue;
      }
      const PartitionKey partition = state_.nodes[container.node].partition;
      apps_.edit(container.app).edit(partition) += container_usage(container.size, 1);
    }
  }

  void recount_nodes() {
    KeyedVector<PartitionKey, Resource> totals;
    Resource cluster;
    for (const NodeKey key : state_.nodes.keys()) {
      const Node& node = state_.nodes[key];
      totals.edit(node.partition) += node.total;
      cluster += node.total;
      expect(node.allocated == on_nodes_[key].used && std::ssize(node.containers) == on_nodes_[key].containers,
             node.name, "its allocated room is not the sum of its containers");
      if (!node.reservation) continue;
      const Reservation& reservation = *node.reservation;
      apps_.edit(reservation.app).edit(node.partition) += reservation_usage(reservation.size, 1);
      const Request* request = state_.apps[reservation.app].find_request(reservation.request);
      expect(request != nullptr && std::ranges::count(request->reserved, key) == 1, node.name,
             "its reservation is unknown to the request");
    }
    expect(cluster == state_.partitions.cluster_total, "cluster", "its total is not the sum of its nodes");
    for (PartitionKey partition{0}; partition.index < state_.partitions.size(); ++partition.index) {
      expect(totals[partition] == state_.partitions[partition].total, state_.partitions.name(partition),
             "the partition's total is not the sum of its nodes");
    }
  }

  void recount_application(AppKey key) {
    const Application& app = state_.apps[key];
    UsageByPartition& usage = apps_.edit(key);
    for (const auto& [request_key, request] : app.requests) {
      usage.edit(request.partition) += pending_usage(request.anywhere.size, request.anywhere.count);
    }
    if (app.stage == Stage::kActive) usage.edit(app.master_partition) += master_usage(app.master_size, 1);
    const std::string id = to_string(app.id);
    expect(same(usage, app.usage), id, "its usage is not the sum of its containers and requests");
    expect(app.stage_entry == stage_rank(state_, key), id, "is out of place in its leaf");
    for (PartitionKey partition{0}; partition.index < state_.partitions.size(); ++partition.index) {
      expect(app.demand_entries[partition] == demand_rank(state_, key, partition), id, "is out of place in the demand");
      members_.edit(app.member).edit(partition) += usage[partition];
      for (QueueKey queue = app.queue; queue; queue = state_.tree[queue].parent) {
        queues_.edit(queue).edit(partition) += usage[partition];
      }
    }
    for (QueueKey queue = app.queue; queue; queue = state_.tree[queue].parent) {
      Counts& counts = counts_.edit(queue);
      ++counts.applications;
      counts.runnable += app.stage == Stage::kWaiting || app.stage == Stage::kActive ? 1 : 0;
    }
  }

  void check_queue(QueueKey key) {
    const QueueRuntime& queue = state_.queues[key];
    const std::string& path = state_.tree[key].path;
    expect(same(queues_[key], queue.usage), path, "its usage is not the sum of its applications");
    expect(counts_[key].applications == queue.applications && counts_[key].runnable == queue.runnable_apps, path,
           "its count of applications is wrong");
    for (const Lane lane : state_.lanes) {
      expect(queue.lanes[lane.key()].entry == awake_rank(state_, key, lane), path,
             "is out of place among its siblings");
    }
    KeyedVector<PartitionKey, Resource> active_use;
    for (const auto& [user, member_key] : queue.leaf.members) {
      const Member& member = state_.members[member_key];
      expect(same(members_[member_key], member.usage), path, "a user's usage is not the sum of their applications");
      for (PartitionKey partition{0}; member.active && partition.index < member.charged.bound(); ++partition.index) {
        active_use.edit(partition) += member.charged[partition];
      }
    }
    for (PartitionKey partition{0}; partition.index < state_.partitions.size(); ++partition.index) {
      const LeafPartition& sums = queue.leaf.partitions[partition];
      expect(active_use[partition] + sums.forgotten_use == sums.used_by_active_users, path,
             "the usage of its active users is wrong");
    }
  }

  void check_quota(const QuotaAccount& account) {
    QuotaAccount sum;
    for (const AppKey key : account.apps) {
      const Application& app = state_.apps[key];
      sum.used += app.total_usage().used;
      sum.running_apps += app.quotas.running ? 1 : 0;
      sum.waiting_apps += app.quotas.waiting ? 1 : 0;
    }
    expect(sum.used == account.used && sum.running_apps == account.running_apps &&
               sum.waiting_apps == account.waiting_apps,
           state_.tree[account.queue].path, "a quota's usage is not the sum of its applications");
  }

  struct Counts {
    int32_t applications = 0;
    int32_t runnable = 0;
  };

  const State& state_;
  KeyedVector<NodeKey, Usage> on_nodes_;
  KeyedVector<AppKey, UsageByPartition> apps_;
  KeyedVector<MemberKey, UsageByPartition> members_;
  KeyedVector<QueueKey, UsageByPartition> queues_;
  KeyedVector<QueueKey, Counts> counts_;
  std::vector<std::string> faults_;
};

}  // namespace

std::vector<std::string> audit(const State& state) { return Auditor(state).run(); }

}  // namespace bobbin::scheduler

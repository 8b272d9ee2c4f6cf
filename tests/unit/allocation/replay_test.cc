#include "scheduler/order/replay.h"

#include <gtest/gtest.h>

#include <random>

#include "tests/unit/allocation/rig.h"

namespace bobbin::scheduler {
namespace {

/// Of the replays that offers have passed.
struct ReplaysSeen {
  int64_t requests = 0;
  int64_t ample_parents = 0;
  int64_t exact_parents = 0;
};

/// Applications that always want more, in a tree where many queues are blocked. By the seed, the cluster stays full, so
/// that offers run out of room, or limits hold back whole branches.
class BlockedCluster {
 public:
  BlockedCluster(unsigned seed, Walk walk) : random_(seed), rig_(settings(seed % 2 == 0)) {
    rig_.scheduler.set_walk(walk);
    const PartitionKey label = rig_.scheduler.add_label("x", seed % 7 != 6);
    for (int node = 0; node < 30; ++node) {
      const Resource size = node == 7 ? Resource(4096, 4) : Resource(16384, 16);
      nodes_.push_back(rig_.add_node(std::to_string(node), size, "/rack", node % 5 == 4 ? label : kDefaultPartition));
    }
    for (int app = 0; app < 24; ++app) {
      apps_.push_back(rig_.submit(std::to_string(app % 5), std::string("q").append(std::to_string(app % 12))));
      partitions_.push_back(below(4) == 0 ? label : kDefaultPartition);
      order(app);
    }
  }

  /// Offers a node, perhaps after a change, and returns all that was decided or remembered.
  std::vector<int64_t> step() {
    Scheduler& scheduler = rig_.scheduler;
    const NodeKey node = nodes_[below(nodes_.size())];
    const std::vector<ContainerKey>& running = scheduler.node(node).containers;
    if (!running.empty() && below(4) == 0) scheduler.forget_container(running.front());
    if (below(200) == 0) scheduler.resize_node(node, {8192 * (1 + below(3)), 16}, std::nullopt, rig_.now);
    scheduler.heartbeat(node, rig_.now);
    if (below(10) == 0) order(below(apps_.size()));
    scheduler.place_now(rig_.now);
    rig_.take_grants();

    State settled = scheduler.state();
    count_replays(settled);
    end_all_replays(settled);
    std::vector<int64_t> marks;
    for (const AppKey key : apps_) {
      Application& app = settled.apps[key];
      const Request& request = app.request({.priority = 1});
      const Resource& limit = settled.leaf(app.queue).stored_limit;
      EXPECT_EQ(remembered_limit(scheduler.state(), app.queue), limit);
      marks.insert(marks.end(), {app.last_container_number, std::ssize(request.reserved), request.offers,
                                 request.unlabelled_offers, limit.memory_mb(), limit.vcores()});
    }
    return marks;
  }

  ReplaysSeen seen;

 private:
  int below(std::size_t bound) { return static_cast<int>(random_() % bound); }

  RigSettings settings(bool fills) {
    RigSettings settings{{"root.queues", "g0,g1"},
                         {"root.g0.queues", "p0,p1"},
                         {"root.g1.queues", "p2,p3"},
                         {"root.accessible-node-labels.x.capacity", "100"},
                         {"schedule-asynchronously.enable", below(3) == 0 ? "true" : "false"},
                         {"reservations-continue-look-all-nodes", below(4) == 0 ? "false" : "true"},
                         {"maximum-am-resource-percent", "1"},
                         {"user-limit-factor", "100"},
                         {"per-node-heartbeat.maximum-offswitch-assignments", "100"}};
    if (below(3) != 0) {
      settings["resource-calculator"] = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";
    }
    if (below(3) == 0) settings["root.user-quota.*.maximum-resources"] = "[memory=61440]";
    const auto set_for_both = [&](const std::string& path, const std::string& key, const std::string& value) {
      settings[path + "." + key] = settings[path + ".accessible-node-labels.x." + key] = value;
    };
    for (int leaf = 0; leaf < 12; ++leaf) {
      const std::string branch = std::string("root.g").append(std::to_string(leaf / 6));
      const std::string parent = std::string(branch).append(".p").append(std::to_string(leaf / 3));
      const std::string name = std::string("q").append(std::to_string(leaf));
      const std::string path = std::string(parent).append(".").append(name);
      settings[parent + ".queues"].append(name).append(",");
      for (const std::string& queue : {branch, parent, path}) set_for_both(queue, "capacity", "1w");
      const int limit = below(fills ? 6 : 2);
      if (limit == 0) settings[path + ".user-limit-factor"] = "0.25";
      if (limit == 1) set_for_both(path, "maximum-capacity", "9");
      if (below(12) == 0) set_for_both(parent, "maximum-capacity", "51");
      if (below(6) == 0) settings[path + ".ordering-policy"] = "fair";
    }
    return settings;
  }

  void order(std::size_t app) {
    constexpr std::array<Resource, 5> kSizes{{{2048, 2}, {4096, 2}, {3072, 4}, {5120, 4}, {8192, 4}}};
    rig_.ask(apps_[app], below(8) == 0 ? 2 : 16, kSizes[app % kSizes.size()], {}, false, 1, partitions_[app]);
    if (app % 4 == 0) rig_.ask(apps_[app], 2, {1024, 1}, {}, false, 2, partitions_[app]);
  }

  void count_replays(const State& state) {
    for (const QueueKey queue : state.tree.keys()) {
      const Replay& replay = state.replays[kDefaultPartition][queue];
      if (!replay.active || replay.times == 0 || queue == QueueTree::root()) continue;
      seen.requests += std::ssize(replay.counts);
      if (!state.tree[queue].is_leaf()) ++(replay.ample ? seen.ample_parents : seen.exact_parents);
    }
  }

  std::mt19937 random_;
  Rig rig_;
  std::vector<NodeKey> nodes_;
  std::vector<AppKey> apps_;
  std::vector<PartitionKey> partitions_;
};

TEST(Replays, LeaveTheMarksThatRealVisitsWould) {
  const auto first_seed = static_cast<unsigned>(GTEST_FLAG_GET(random_seed)) * 100;
  ReplaysSeen seen;
  for (unsigned seed = first_seed; seed < first_seed + 14; ++seed) {
    BlockedCluster indexed(seed, Walk::kIndexed);
    BlockedCluster plain(seed, Walk::kPlain);
    indexed.seen = seen;
    for (int step = 0; step < 400; ++step) {
      ASSERT_EQ(indexed.step(), plain.step()) << "seed " << seed << ", step " << step;
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << step;
    }
    seen = indexed.seen;
  }
  EXPECT_GT(seen.requests, 100);
  EXPECT_GT(seen.ample_parents, 100);
  EXPECT_GT(seen.exact_parents, 100);
}

}  // namespace
}  // namespace bobbin::scheduler

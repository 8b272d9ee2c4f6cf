#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <tuple>

#include "scheduler/limits/master_limit.h"
#include "scheduler/order/replay.h"
#include "scheduler/report/waits.h"
#include "tests/unit/allocation/rig.h"

namespace bobbin::scheduler {
namespace {

/// A random configuration and workload, and a transcript of every decision and of the marks that offers leave.
class RandomWorkload {
 public:
  RandomWorkload(unsigned seed, Walk walk)
      : full_(seed % 3 == 1),
        thronged_(seed % 3 == 2),
        plain_(walk == Walk::kPlain),
        random_(seed),
        settings_(draw_settings()),
        rig_(settings_) {
    scheduler_.set_walk(walk);
    rig_.groups = {{"ann", {"red"}}, {"bob", {"red", "blue"}}, {"cy", {"green"}}};
    partitions_.push_back(scheduler_.add_label("x", full_ || chance(30)));
    for (int count = 0; count < (full_ ? 9 : 5); ++count) add_node();
    for (int count = 0; thronged_ && count < 20; ++count) {
      add_node();
      submit();
    }
  }

  std::string step() {
    const std::set<QuotaHolder> over_before = over_quota();
    quotas_changed_ = false;
    act();
    scheduler_.place_now(rig_.now);
    if (!quotas_changed_) {
      EXPECT_TRUE(std::ranges::includes(over_before, over_quota())) << "somebody went over a quota";
    }
    std::string line;
    for (const ContainerKey key : rig_.take_grants()) {
      const Container& container = scheduler_.container(key);
      line.append(to_string(container.id)).append("@").append(scheduler_.node(container.node).name).append(" ");
      running_.push_back(key);
      ++grants;
    }
    const std::optional<State> settled = without_replays();
    const State& state = settled ? *settled : scheduler_.state();
    for (const AppKey app : state.apps.keys()) line += marks(state, app);
    const QueueKey leaf = state.tree.find("a").key;
    check_waiting_masters(state, leaf);
    steps_with_user_lines += state.leaf(leaf).crowded ? 1 : 0;
    return line;
  }

  int grants = 0;
  int quota_waits = 0;
  int steps_with_user_lines = 0;

 private:
  static void check_waiting_masters(const State& state, QueueKey leaf) {
    const bool any_fits = std::ranges::any_of(state.leaf(leaf).waiting, [&](const AppRank& waiting) {
      const Application& app = state.apps[waiting.app];
      return !check_master_limit(state, app, master_limit(state, leaf, app.master_partition));
    });
    EXPECT_EQ(admits_any_master(state, leaf, {}), any_fits);
  }

  /// A copy in which replayed offers have been handed to their requests, if there are any.
  std::optional<State> without_replays() {
    std::optional<State> copy;
    const auto has_replay = [&](QueueKey queue) { return scheduler_.state().queues[queue].replays > 0; };
    if (std::ranges::any_of(scheduler_.tree().keys(), has_replay)) end_all_replays(copy.emplace(scheduler_.state()));
    return copy;
  }

  using QuotaHolder = std::tuple<QueueKey, QuotaKind, std::string>;

  std::set<QuotaHolder> over_quota() {
    std::set<QuotaHolder> holders;
    for (const auto& [holder, key] : scheduler_.state().quotas.keys) {
      const QuotaAccount& account = scheduler_.state().quotas.accounts[key];
      const Quota& quota = account.quota;
      if ((quota.max_resources && !account.used.fits_in(*quota.max_resources)) ||
          (quota.max_applications && account.running_apps > *quota.max_applications)) {
        holders.insert(holder);
      }
      quota_waits += account.waiting_apps;
    }
    return holders;
  }

  RigSettings draw_quotas() {
    RigSettings quotas;
    for (int count = full_ || chance(30) ? 0 : 5; count > 0; --count) {
      std::string key = one_of({"root", "root.a", "root.p", "root.p.c"});
      key += one_of({".user-quota.ann", ".user-quota.*", ".group-quota.red", ".group-quota.blue", ".group-quota.*"});
      if (chance(30)) {
        quotas[key + ".maximum-applications"] = one_of({"1", "2"});
      } else {
        quotas[key + ".maximum-resources"] = one_of({"[memory=6144]", "[memory=10000,vcores=5]", "[vcores=3]"});
      }
    }
    return quotas;
  }

  int below(std::size_t bound) { return static_cast<int>(random_() % bound); }
  bool chance(int percent) { return below(100) < percent; }
  template <typename Value>
  Value any_of(const std::vector<Value>& values) {
    return values[below(values.size())];
  }
  std::string one_of(const std::vector<std::string>& values) { return any_of(values); }

  RigSettings draw_settings() {
    RigSettings settings{
        {"root.queues", "a,b,p"},
        {"root.p.queues", "c,d"},
        {"root.accessible-node-labels.x.capacity", "100"},
        {"root.ordering-policy", one_of({"utilization", "priority-utilization"})},
        {"schedule-asynchronously.enable", one_of({"true", "false", "false"})},
        {"resource-calculator",
         "org.apache.hadoop.yarn.util.resource." + one_of({"DefaultResourceCalculator", "DominantResourceCalculator"})},
        {"maximum-am-resource-percent", one_of({"0.3", "1"})},
        {"node-locality-delay", one_of({"0", "3"})},
        {"node-order", one_of({"", "", "", "pack", "spread"})},
        {"root.borrowing-obeys-limits", one_of({"true", "false", "false"})},
        {"reservations-continue-look-all-nodes", one_of({"true", "true", "false"})},
        {"per-node-heartbeat.maximum-offswitch-assignments", one_of({"1", "4"})},
    };
    for (const auto& [path, capacity] :
         RigSettings{{"a", "20"}, {"b", "30"}, {"p", "50"}, {"p.c", "40"}, {"p.d", "60"}}) {
      const std::string prefix = "root." + path + ".";
      settings[prefix + "capacity"] = settings[prefix + "accessible-node-labels.x.capacity"] = capacity;
      settings[prefix + "maximum-capacity"] = one_of({capacity, "70", "100"});
      settings[prefix + "priority"] = one_of({"0", "1"});
      if (path == "p") continue;
      settings[prefix + "user-limit-factor"] = one_of({"0.5", "1", "3", "-1"});
      settings[prefix + "minimum-user-limit-percent"] = one_of({"25", "100"});
      settings[prefix + "ordering-policy"] = one_of({"fifo", "fifo", "fair"});
      settings[prefix + "max-parallel-apps"] = one_of({"2", "100"});
    }
    if (thronged_) {
      settings["maximum-am-resource-percent"] = one_of({"1", "1", "1", "0.3"});
      settings["root.a.max-parallel-apps"] = "100";
      settings["root.a.user-limit-factor"] = one_of({"0.4", "1", "3"});
      settings["root.a.minimum-user-limit-percent"] = one_of({"5", "25"});
      settings["root.a.user-settings.bob.weight"] = one_of({"0.5", "1", "2"});
    }
    settings.insert(quotas_.begin(), quotas_.end());
    for (auto& [key, value] : settings) {
      if (!full_) break;
      if (key == "schedule-asynchronously.enable") value = "false";
      if (key == "node-order") value = "";
      if (key == "reservations-continue-look-all-nodes") value = "true";
      if (key.ends_with("maximum-capacity")) value = "100";
      if (key.ends_with("user-limit-factor")) value = "-1";
    }
    return settings;
  }

  void add_node() {
    const std::string name = "n" + std::to_string(++nodes_made_);
    const Resource size = any_of<Resource>({{8192, 8}, {6144, 3}, {12288, 12}});
    const std::string rack = one_of({"/r1", "/r2"});
    rig_.add_node(name, size, rack, partitions_[chance(30) ? 1 : 0]);
  }

  void submit() {
    const std::string user = thronged_ && chance(50) ? one_of({"di", "ed"}) : one_of({"ann", "bob", "cy"});
    rig_.submit(user, thronged_ && chance(90) ? "a" : one_of({"a", "b", "c", "d"}), true);
  }

  void act() {
    const std::vector<NodeKey> nodes = scheduler_.state().nodes.keys();
    const std::vector<AppKey> apps = scheduler_.state().apps.keys();
    const int dice = below(100);
    if (dice < 5 || apps.empty()) {
      submit();
    } else if (dice < 50) {
      scheduler_.heartbeat(any_of(nodes), rig_.now);
    } else if (dice < (full_ ? 55 : 66) && !running_.empty()) {
      const auto container = running_.begin() + below(running_.size());
      if (scheduler_.container(*container).is_master && scheduler_.container(*container).held) return;
      scheduler_.forget_container(*container);
      running_.erase(container);
    } else if (dice < 96) {
      const AppKey app = any_of(apps);
      act_on_application(app, any_of(nodes));
    } else {
      change_cluster(any_of(nodes), nodes.size());
      for (int count = below(3); count > 0 && nodes_made_ < (thronged_ ? 30 : 12); --count) {
        // Reading makes capacities follow each size of the cluster, where they would skip to the last.
        if (plain_) std::ignore = scheduler_.state();
        add_node();
      }
    }
  }

  void act_on_application(AppKey app, NodeKey node) {
    const int dice = below(100);
    if (dice < 5) {
      scheduler_.remove_application(app);
    } else if (dice < 10) {
      std::ignore = scheduler_.move_application(app, scheduler_.tree().find(one_of({"a", "b", "c", "d"})).key);
    } else if (dice < 15) {
      scheduler_.set_priority(app, below(3));
    } else if (const auto& held = scheduler_.application(app).containers; dice < 25 && dice >= 20 && !held.empty()) {
      const ContainerKey container = any_of(held);
      if (scheduler_.container(container).is_master) return;
      scheduler_.grow_container(container, scheduler_.container(container).size + Resource(2048, 0));
    } else if (dice < 20) {
      scheduler_.remove_attempt(app, chance(50));
      scheduler_.add_attempt(app, scheduler_.application(app).attempt + 1, true);
      rig_.ask(app, 1, {1024, 1}, {}, false, 0);
    } else if (!scheduler_.application(app).awaits_master) {
      const int priority = full_ ? any_of<int>({2, 4, 4, 5, 5, 5}) : 1 + below(4);
      const int count = below(9);
      const Resource size(1024 * priority, 1 + (priority % 3));
      const bool strict = priority == 2 && chance(30);
      rig_.ask(app, count, size, priority == 2 ? std::vector{node} : std::vector<NodeKey>(), strict, priority,
               partitions_[priority == 3 ? 1 : 0]);
      headroom_ = scheduler_.headroom(app);
    }
  }

  void change_cluster(NodeKey node, std::size_t nodes) {
    const int dice = below(5);
    if (dice == 0 && nodes > 3) {
      scheduler_.remove_node(node);
    } else if (dice == 1) {
      scheduler_.relabel_node(node, any_of(partitions_));
    } else if (dice == 2) {
      scheduler_.resize_node(node, {4096 * (1 + below(3)), 6}, std::nullopt, rig_.now);
    } else if (dice == 3) {
      quotas_changed_ = chance(30);
      if (quotas_changed_) quotas_ = draw_quotas();
      ASSERT_TRUE(scheduler_.reload(spec_of(draw_settings())));
    } else {
      add_node();
    }
  }

  std::string marks(const State& state, AppKey key) const {
    const Application& app = state.apps[key];
    EXPECT_EQ(why_waiting(state, key).has_value(), !app.requests.empty());
    const LeafState& leaf = state.leaf(app.queue);
    EXPECT_EQ(remembered_limit(scheduler_.state(), app.queue), leaf.stored_limit);
    std::vector<int64_t> numbers{static_cast<int>(app.stage),
                                 leaf.stored_limit.memory_mb(),
                                 leaf.stored_limit.vcores(),
                                 leaf.noted_waiting_users,
                                 app.fair_share.allocated_mb,
                                 headroom_.memory_mb(),
                                 app.total_usage().reserved.memory_mb()};
    for (const auto& [request_key, request] : app.requests) {
      numbers.insert(numbers.end(), {request.offers, request.unlabelled_offers, request.re_reservations});
    }
    return testing::PrintToString(numbers);
  }

  /// Large requests on a full cluster, by heartbeats alone, so that offers run out of room.
  const bool full_;
  /// Many applications of a few users in one leaf.
  const bool thronged_;
  const bool plain_;
  std::mt19937 random_;
  RigSettings quotas_ = draw_quotas();
  bool quotas_changed_ = false;
  RigSettings settings_;
  Rig rig_;
  Scheduler& scheduler_ = rig_.scheduler;
  std::vector<PartitionKey> partitions_{kDefaultPartition};
  std::vector<ContainerKey> running_;
  Resource headroom_;
  int nodes_made_ = 0;
};

TEST(IndexedWalk, DecidesAndRemembersWhatThePlainWalkDoesAndKeepsEveryQuota) {
  const auto first_seed = static_cast<unsigned>(GTEST_FLAG_GET(random_seed)) * 100;
  int grants = 0;
  int quota_waits = 0;
  int steps_with_user_lines = 0;
  for (unsigned seed = first_seed; seed < first_seed + 24; ++seed) {
    RandomWorkload indexed(seed, Walk::kIndexed);
    RandomWorkload plain(seed, Walk::kPlain);
    for (int step = 0; step < 400; ++step) {
      ASSERT_EQ(indexed.step(), plain.step()) << "seed " << seed << ", step " << step;
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << step;
    }
    grants += indexed.grants;
    quota_waits += indexed.quota_waits;
    steps_with_user_lines += indexed.steps_with_user_lines;
  }
  EXPECT_GT(grants, 400);
  EXPECT_GT(quota_waits, 100);
  EXPECT_GT(steps_with_user_lines, 400);
}

}  // namespace
}  // namespace bobbin::scheduler

// What scenarios cannot see of preemption: the warnings, and when things happen.

#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "scheduler/preemption/choice.h"
#include "tests/unit/allocation/rig.h"

namespace bobbin::scheduler {
namespace {

/// Keys that start with a dot are under the preemption monitor's prefix. A round comes each second, and takes at once
/// all that is owed.
RigSettings preempting(const RigSettings& changes) {
  RigSettings all = changes;
  all.insert({{"yarn.resourcemanager.scheduler.monitor.enable", "true"},
              {".monitoring_interval", "1000"},
              {".max_wait_before_kill", "3000"},
              {".total_preemption_per_round", "1"},
              {".natural_termination_factor", "1"},
              {"root.queues", "a,b"},
              {"root.a.capacity", "50"},
              {"root.b.capacity", "50"},
              {"user-limit-factor", "100"},
              {"maximum-am-resource-percent", "1"}});
  RigSettings settings;
  for (const auto& [key, value] : all) {
    settings[key.starts_with('.') ? "yarn.resourcemanager.monitor.capacity.preemption" + key : key] = value;
  }
  return settings;
}

/// Queue a fills a node of 16 GB, and b has an application that has asked for nothing yet.
class Crowded : public Rig {
 public:
  /// How many containers a round warned of, and how many it preempted.
  using Outcome = std::pair<int, int>;

  explicit Crowded(const RigSettings& changes = {})
      : Rig(preempting(changes)),
        node(add_node("n1", {16384, 16})),
        hog(submit("alice", "a")),
        rival(submit("bob", "b")) {
    ask(hog, 16);
    EXPECT_EQ(place().size(), 16);
  }

  Outcome next_round() {
    now += std::chrono::seconds(1);
    scheduler.run_monitors(now);
    const Events events = std::exchange(scheduler.events(), {});
    EXPECT_EQ(scheduler.audit(), std::vector<std::string>());
    return {std::ranges::count(events, Event::Kind::kPreemptionWarning, &Event::kind),
            std::ranges::count(events, Event::Kind::kPreempted, &Event::kind)};
  }
  void expect_rounds(int count, Outcome outcome) {
    for (int round = 0; round < count; ++round)
      EXPECT_EQ(next_round(), outcome) << "at " << now.time_since_epoch().count();
  }
  int64_t killable_mb() const { return scheduler.node(node).killable.memory_mb(); }

  NodeKey node;
  AppKey hog;
  AppKey rival;
};

TEST(Preemption, WarnsUntilTheWaitIsOverAndThenKills) {
  Crowded rig;
  rig.expect_rounds(2, {0, 0});
  rig.ask(rig.rival, 2);
  rig.expect_rounds(3, {2, 0});
  rig.expect_rounds(1, {0, 2});
  // The room is on its way, though the node has not yet said that the containers have exited.
  rig.expect_rounds(5, {0, 0});
}

TEST(Preemption, WarnsFirstEvenWithNoWait) {
  Crowded rig(RigSettings{{".max_wait_before_kill", "0"}});
  rig.ask(rig.rival, 2);
  rig.expect_rounds(1, {2, 0});
  rig.expect_rounds(1, {0, 2});
}

TEST(Preemption, EachContainerGetsItsOwnWait) {
  Crowded rig;
  rig.ask(rig.rival, 1);
  rig.expect_rounds(2, {1, 0});
  rig.ask(rig.rival, 3);
  rig.expect_rounds(1, {3, 0});
  rig.expect_rounds(1, {2, 1});
  rig.expect_rounds(1, {2, 0});
  rig.expect_rounds(1, {0, 2});
}

TEST(Preemption, AWarningLapsesWithTheNeed) {
  Crowded rig;
  rig.ask(rig.rival, 2);
  rig.expect_rounds(1, {2, 0});
  rig.ask(rig.rival, 0);
  rig.expect_rounds(7, {0, 0});
  EXPECT_TRUE(rig.scheduler.state().preemption.warned.empty());

  rig.ask(rig.rival, 2);
  rig.expect_rounds(3, {2, 0});
  rig.expect_rounds(1, {0, 2});
}

TEST(Preemption, AShortLullDoesNotRestartTheWait) {
  Crowded rig;
  rig.ask(rig.rival, 2);
  rig.expect_rounds(1, {2, 0});
  rig.ask(rig.rival, 0);
  rig.expect_rounds(3, {0, 0});
  rig.ask(rig.rival, 2);
  rig.expect_rounds(1, {0, 2});
}

TEST(Preemption, AMasterThatGivesUpOtherContainersKeepsTheWarnedOnes) {
  Crowded rig;
  const std::vector<ContainerKey> oldest_first = rig.scheduler.node(rig.node).containers;
  rig.ask(rig.rival, 2);
  rig.expect_rounds(2, {2, 0});
  rig.scheduler.release_container(oldest_first[0]);
  rig.scheduler.release_container(oldest_first[1]);
  rig.expect_rounds(5, {0, 0});
}

TEST(Preemption, TheFactorAndTheTotalBoundOneRound) {
  Crowded gentle(RigSettings{{".natural_termination_factor", "0.25"}});
  gentle.ask(gentle.rival, 8);
  gentle.expect_rounds(1, {2, 0});

  Crowded capped(RigSettings{{".total_preemption_per_round", "0.2"}});
  capped.ask(capped.rival, 8);
  capped.expect_rounds(1, {3, 0});
}

TEST(Preemption, ObservingChoosesTheNewestButNeitherWarnsNorKills) {
  Crowded rig(RigSettings{{".observe_only", "true"}});
  rig.ask(rig.rival, 1);
  rig.expect_rounds(6, {0, 0});
  const PreemptionChoice choice = choose_victims(rig.scheduler.state(), rig.now);
  ASSERT_EQ(choice.victims.size(), 1);
  EXPECT_EQ(choice.victims[0].container, rig.scheduler.node(rig.node).containers.back());
  EXPECT_EQ(choice.victims[0].ground, Ground::kGuarantee);
}

TEST(Preemption, BalancingHasItsOwnWait) {
  Crowded rig({{"root.queues", "a,b,idle"},
               {"root.a.capacity", "25"},
               {"root.b.capacity", "25"},
               {"root.idle.capacity", "50"},
               {".preemption-to-balance-queue-after-satisfied.enabled", "true"},
               {".preemption-to-balance-queue-after-satisfied.max-wait-before-kill", "20000"}});
  for (int freed = 0; freed < 4; ++freed)
    rig.scheduler.forget_container(rig.scheduler.node(rig.node).containers.back());
  rig.ask(rig.rival, 16);
  EXPECT_EQ(rig.place().size(), 4);
  // Above its guarantee, the rival's user limit grows by one container at a time.
  rig.expect_rounds(20, {1, 0});
  rig.expect_rounds(1, {0, 1});
}

TEST(Preemption, LazyMarksCountAsPaidAndEndWithTheSetting) {
  Crowded rig(RigSettings{{"lazy-preemption-enabled", "true"}});
  rig.ask(rig.rival, 2);
  rig.expect_rounds(3, {2, 0});
  EXPECT_EQ(rig.killable_mb(), 0);
  rig.expect_rounds(6, {0, 0});
  EXPECT_EQ(rig.killable_mb(), 2048);

  ASSERT_TRUE(rig.scheduler.reload(spec_of(preempting({}))));
  rig.expect_rounds(3, {2, 0});
  EXPECT_EQ(rig.killable_mb(), 0);
  rig.expect_rounds(1, {0, 2});
}

/// With every ground switched on, in a cluster that keeps changing.
TEST(Preemption, OnlyWarnedContainersOfUnprotectedQueuesDie) {
  int kills = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
    const std::string by_priority = "ordering-policy.priority-utilization.underutilized-preemption.";
    const std::string calculators = "org.apache.hadoop.yarn.util.resource.";
    Rig rig(preempting({{"resource-calculator",
                         calculators + (seed % 2 == 0 ? "DefaultResourceCalculator" : "DominantResourceCalculator")},
                        {"root.queues", "a,b,safe"},
                        {"root.a.capacity", "30"},
                        {"root.safe.capacity", "20"},
                        {"root.safe.disable_preemption", "true"},
                        {"root.ordering-policy", "priority-utilization"},
                        {"root.b.priority", "1"},
                        {"minimum-user-limit-percent", "30"},
                        {by_priority + "enabled", "true"},
                        {by_priority + "reserved-container-delay-ms", "0"},
                        {by_priority + "allow-move-reservation", "true"},
                        {".select_based_on_reserved_containers", "true"},
                        {".preemption-to-balance-queue-after-satisfied.enabled", "true"},
                        {".intra-queue-preemption.enabled", "true"}}));
    const std::vector nodes{rig.add_node("n1"), rig.add_node("n2"), rig.add_node("n3"), rig.add_node("n4")};
    const std::vector apps{rig.submit("alice", "a"), rig.submit("bob", "a"), rig.submit("alice", "b"),
                           rig.submit("bob", "b"), rig.submit("carol", "safe")};
    std::map<ContainerId, Time> first_warned;
    for (int step = 0; step < 60; ++step) {
      const int gigabytes = 1 + below(5);
      rig.ask(apps[below(5)], below(4), {gigabytes * 1024, 1 + (gigabytes % 3)}, {}, false, gigabytes);
      rig.beat(nodes[below(4)]);
      rig.now += std::chrono::seconds(1);
      rig.scheduler.run_monitors(rig.now);
      std::set<ContainerKey> named;
      for (const Event& event : std::exchange(rig.scheduler.events(), {})) {
        const Container& container = rig.scheduler.container(event.container);
        EXPECT_TRUE(named.insert(event.container).second);
        EXPECT_NE(container.id.attempt.application, rig.scheduler.application(apps.back()).id);
        const Time warned = first_warned.try_emplace(container.id, rig.now).first->second;
        if (event.kind != Event::Kind::kPreempted) continue;
        EXPECT_GE(rig.now - warned, std::chrono::seconds(3));
        rig.scheduler.forget_container(event.container);
        ++kills;
      }
    }
  }
  EXPECT_GT(kills, 0);
}

}  // namespace
}  // namespace bobbin::scheduler

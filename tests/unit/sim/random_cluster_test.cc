#include <gtest/gtest.h>

#include <random>

#include "rm/sim/cluster/cluster.h"

namespace bobbin::sim {
namespace {

/// Users, masters and nodes that do things at random to a small, crowded cluster.
class RandomRun {
 public:
  RandomRun(unsigned seed, bool immediate_placement) : random_(seed) {
    cluster_.site().capacity = {{"root.queues", "a,b,c"},
                                {"root.a.capacity", "50"},
                                {"root.a.user-limit-factor", "2"},
                                {"root.b.capacity", "30"},
                                {"root.b.maximum-capacity", "60"},
                                {"root.b.ordering-policy", "fair"},
                                {"root.b.minimum-user-limit-percent", "25"},
                                {"root.c.capacity", "20"},
                                {"root.c.user-limit-factor", "-1"},
                                {"node-locality-delay", "2"},
                                {"maximum-am-resource-percent", "0.5"}};
    Settings& yarn = cluster_.site().yarn;
    yarn["yarn.scheduler.capacity.schedule-asynchronously.enable"] = immediate_placement ? "true" : "false";
    yarn["yarn.resourcemanager.scheduler.monitor.enable"] = "true";
    yarn["yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill"] = "2000";
    if (!cluster_.start()) throw Fault("the configuration was refused");
    for (const char* name : {"n1", "n2", "n3", "n4"}) cluster_.add_node(name, {8192, 8}).join();
  }

  /// Audits the books after each step.
  Events play(int steps) {
    for (int step = 0; step < steps; ++step) {
      act();
      cluster_.observe(events_);
      cluster_.server().audit();
    }
    return events_;
  }

  /// What is still in use once every application has been killed.
  Resource leak() {
    for (const Application& application : cluster_.applications()) kill(application);
    cluster_.settle();
    const auto root = cluster_.server().service().reports().queue(administrator(), {.name = "root"});
    return root->statistics.allocated + root->statistics.reserved + root->statistics.pending;
  }

 private:
  int below(std::size_t bound) { return static_cast<int>(random_() % bound); }
  std::string letter() { return {"abc"[below(3)]}; }
  Node& any_node() { return cluster_.nodes()[below(cluster_.nodes().size())]; }
  service::Caller administrator() { return cluster_.server().caller(kAdministrator); }
  void kill(const Application& application) {
    granted(cluster_.server().service().client().kill(administrator(), application.id(), ""));
  }

  void act() {
    std::deque<Application>& applications = cluster_.applications();
    const int dice = below(100);
    if (dice < 6 || applications.empty()) {
      granted(cluster_.submit({.nickname = "app" + std::to_string(applications.size()),
                               .user = letter(),
                               .queue = letter(),
                               .attempts = 2,
                               .keep_containers = below(2) == 0}));
    } else if (dice < 10) {
      any_node().set_healthy(below(3) > 0);
    } else if (dice < 14) {
      cluster_.server().advance(std::chrono::seconds(2));
    } else if (dice < 55) {
      cluster_.beat(any_node(), events_);
    } else if (Application& application = applications[below(applications.size())]; application.running()) {
      act_as_master(application);
    }
  }

  void act_as_master(Application& application) {
    const int dice = below(100);
    if (dice < 55) {
      const int priority = 1 + below(4);
      Ask ask{.count = below(8), .size = {1024 * priority, 1}, .priority = priority};
      if (priority == 2) ask.nodes = {&any_node()};
      granted(application.ask(ask));
    } else if (dice < 70) {
      application.complete(1 + below(3));
    } else if (dice < 85) {
      granted(application.release(1 + below(3)));
    } else if (dice < 91) {
      application.crash();
    } else if (dice < 96) {
      granted(application.finish(core::FinalStatus::kSucceeded));
    } else {
      kill(application);
    }
  }

  std::mt19937 random_;
  Cluster cluster_;
  Events events_;
};

TEST(RandomCluster, KeepsItsBooksAndLeaksNothing) {
  for (unsigned seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    RandomRun run(seed, seed % 2 == 0);
    Events events;
    ASSERT_NO_THROW(events = run.play(300));
    EXPECT_FALSE(events.empty());
    EXPECT_TRUE(run.leak().is_zero());
  }
}

TEST(RandomCluster, RepeatsItself) {
  for (const bool immediate_placement : {false, true}) {
    EXPECT_EQ(RandomRun(7, immediate_placement).play(300), RandomRun(7, immediate_placement).play(300));
  }
}

}  // namespace
}  // namespace bobbin::sim

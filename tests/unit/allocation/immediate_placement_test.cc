#include <gmock/gmock.h>

#include "tests/unit/allocation/rig.h"

namespace bobbin::scheduler {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

TEST(ImmediatePlacement, TakesTheEmptiestNodeThatFits) {
  Rig rig;
  rig.add_node("small", {2048, 2});
  rig.add_node("large", {8192, 8});
  const AppKey app = rig.submit();
  rig.ask(app, 3);
  EXPECT_THAT(rig.place(), ElementsAre("small", "large", "large"));
  rig.ask(app, 1, {4096, 1});
  EXPECT_THAT(rig.place(), ElementsAre("large"));
}

TEST(ImmediatePlacement, IsOffWhenSchedulingIsSynchronous) {
  Rig rig(RigSettings{{"schedule-asynchronously.enable", "false"}});
  const NodeKey node = rig.add_node("n1");
  rig.ask(rig.submit(), 2);
  EXPECT_THAT(rig.place(), IsEmpty());
  EXPECT_THAT(rig.beat(node), ElementsAre("n1"));
}

TEST(ImmediatePlacement, FollowsRoomThatAppears) {
  Rig rig;
  const AppKey app = rig.submit("alice", "default", true);
  EXPECT_THAT(rig.place(), IsEmpty());
  rig.add_node("n1", {2048, 2});
  EXPECT_THAT(rig.place(), SizeIs(1));
  rig.ask(app, 2);
  EXPECT_THAT(rig.place(), SizeIs(1));
  rig.scheduler.forget_container(rig.scheduler.application(app).containers.back());
  EXPECT_THAT(rig.place(), SizeIs(1));
}

TEST(ImmediatePlacement, KeepsQueueOrderAndLimits) {
  Rig rig({{"root.queues", "a,b"},
           {"root.a.capacity", "75"},
           {"root.b.capacity", "25"},
           {"user-limit-factor", "9"},
           {"root.a.maximum-capacity", "75"}});
  const AppKey in_a = rig.submit("alice", "a");
  const AppKey in_b = rig.submit("bob", "b");
  rig.ask(in_b, 20);
  rig.ask(in_a, 20);
  rig.add_node("n1");
  EXPECT_THAT(rig.place(), SizeIs(8));
  EXPECT_THAT(rig.scheduler.application(in_a).containers, SizeIs(6));
  rig.ask(in_b, 0);
  rig.add_node("n2");
  EXPECT_THAT(rig.place(), SizeIs(6));
}

TEST(ImmediatePlacement, PrefersARequestedHostAndWaitsForItByHeartbeats) {
  Rig rig(RigSettings{{"node-locality-delay", "2"}, {"rack-locality-additional-delay", "0"}});
  const NodeKey other = rig.add_node("other");
  const NodeKey wanted = rig.add_node("wanted", {1024, 1});
  const AppKey app = rig.submit();
  rig.ask(app, 2, {1024, 1}, {wanted});
  EXPECT_THAT(rig.place(), ElementsAre("wanted"));
  EXPECT_THAT(rig.place(), IsEmpty());
  EXPECT_THAT(rig.beat(other), IsEmpty());
  EXPECT_THAT(rig.beat(other), IsEmpty());
  EXPECT_THAT(rig.beat(other), ElementsAre("other"));
}

TEST(ImmediatePlacement, FindsARequestedHostAmongMany) {
  Rig rig;
  std::vector<NodeKey> hosts;
  hosts.reserve(100);
  for (int number = 0; number < 100; ++number) hosts.push_back(rig.add_node("n" + std::to_string(number)));
  rig.ask(rig.submit(), 2, {1024, 1}, {hosts.begin() + 20, hosts.end()});
  EXPECT_THAT(rig.place(), ElementsAre("n20", "n21"));
}

TEST(ImmediatePlacement, DoesNotWaitForHostsThatAreNotThere) {
  Rig rig;
  rig.add_node("n1", {8192, 8}, "/far");
  rig.add_node("n2", {8192, 8}, "/near");
  const RequestKey key{.priority = 1};
  const Want one{{1024, 1}, 1};
  const std::vector<Ask> asks{{key, "absent", one}, {key, "/near", one}, {key, kAnywhere, one}};
  ASSERT_TRUE(rig.scheduler.ask(rig.submit(), asks));
  EXPECT_THAT(rig.place(), ElementsAre("n2"));
}

TEST(ImmediatePlacement, KeepsStrictRequestsAndBlacklists) {
  Rig rig;
  const NodeKey first = rig.add_node("n1", {1024, 1});
  rig.add_node("n2");
  rig.add_node("n3");
  const AppKey app = rig.submit();
  rig.scheduler.update_blacklist(app, std::vector<std::string>{"n2"}, {});
  rig.ask(app, 2, {1024, 1}, {first}, true);
  rig.ask(app, 2, {1024, 1}, {}, false, 2);
  EXPECT_THAT(rig.place(), ElementsAre("n1", "n3", "n3"));
}

TEST(ImmediatePlacement, OnlyAHeartbeatReserves) {
  Rig rig(RigSettings{{"maximum-am-resource-percent", "1"}});
  const NodeKey node = rig.add_node("n1", {4096, 4});
  const NodeKey second = rig.add_node("n2", {4096, 4});
  const AppKey large = rig.submit();
  const AppKey small = rig.submit();
  rig.ask(small, 2);
  EXPECT_THAT(rig.place(), ElementsAre("n1", "n2"));
  rig.ask(large, 1, {4096, 1});
  EXPECT_THAT(rig.place(), IsEmpty());
  EXPECT_FALSE(rig.scheduler.node(node).reservation);
  EXPECT_THAT(rig.beat(node), IsEmpty());
  EXPECT_TRUE(rig.scheduler.node(node).reservation);

  // Room elsewhere is taken at once, in exchange for the reservation.
  rig.scheduler.forget_container(rig.scheduler.node(second).containers.front());
  EXPECT_THAT(rig.place(), ElementsAre("n2"));
  EXPECT_FALSE(rig.scheduler.node(node).reservation);
}

TEST(ImmediatePlacement, PassesOverANodeThatHasGoneSilent) {
  Rig rig;
  const NodeKey silent = rig.add_node("silent");
  const NodeKey alive = rig.add_node("alive", {1024, 1});
  rig.now += std::chrono::seconds(3);
  rig.beat(alive);
  rig.beat(alive);
  rig.ask(rig.submit(), 2);
  EXPECT_THAT(rig.place(), ElementsAre("alive"));
  EXPECT_THAT(rig.beat(silent), ElementsAre("silent"));
}

}  // namespace
}  // namespace bobbin::scheduler

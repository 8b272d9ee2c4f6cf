#include "tests/unit/service/rig.h"

namespace bobbin::service {
namespace {

/// Node "a" runs the one container of an application, and is then excluded; "b" is idle.
class DecommissionTest : public Rig {
 protected:
  void SetUp() override {
    site.yarn["yarn.resourcemanager.nodes.exclude-path"] = "{dir}/out";
    files["out"] = "";
    start();
    join("a");
    master = start_unmanaged();
    container = run_containers(master, 1)[0].id;
    join("b");
    ASSERT_TRUE(allocate(master));
    files["out"] = "a\n";
  }
  core::NodeState state() { return node_report("a").state; }

  Master master;
  ContainerId container;
};

TEST_F(DecommissionTest, AtOnce) {
  ASSERT_TRUE(refresh_nodes(Decommission::kAtOnce));
  EXPECT_EQ(state(), core::NodeState::kDecommissioned);
  EXPECT_THAT(allocate(master)->completed, SizeIs(1));
  EXPECT_EQ(beat("a").action, NodeAction::kShutdown);

  files["out"] = "";
  ASSERT_TRUE(refresh_nodes(Decommission::kAtOnce));
  EXPECT_EQ(join("a").action, NodeAction::kNormal);
}

TEST_F(DecommissionTest, GracefullyWaitsForTheApplicationAndNotJustItsContainers) {
  ASSERT_TRUE(refresh_nodes(Decommission::kGraceful));
  EXPECT_EQ(allocate(master)->updated_nodes.at(0).update, core::NodeUpdate::kDecommissioning);
  for (const Grant& grant : run_containers(master, 3)) EXPECT_EQ(grant.node->id.host, "b");

  exit("a", container, 0);
  beat("a");
  EXPECT_EQ(node_report("a").total, Resource());
  EXPECT_THAT(*service->admin().decommissioning_nodes(as("root")), ElementsAre(NodeId{"a", 1}));

  ASSERT_TRUE(service->client().kill(as("alice"), master.id(), ""));
  EXPECT_THAT(beat("a").applications_to_clean, ElementsAre(master.id()));
  EXPECT_EQ(state(), core::NodeState::kDecommissioned);
  EXPECT_EQ(beat("a").action, NodeAction::kShutdown);
}

TEST_F(DecommissionTest, ANewTimeoutCountsFromTheStart) {
  ASSERT_TRUE(refresh_nodes(Decommission::kGraceful, -1));
  live_for(hours(2), {&master});
  ASSERT_TRUE(refresh_nodes(Decommission::kGraceful, 7260));
  advance(seconds(59));
  EXPECT_EQ(state(), core::NodeState::kDecommissioning);
  advance(seconds(1));
  EXPECT_EQ(state(), core::NodeState::kDecommissioned);
}

TEST_F(DecommissionTest, ForceEndsTheWait) {
  ASSERT_TRUE(refresh_nodes(Decommission::kGraceful));
  ASSERT_TRUE(refresh_nodes(Decommission::kForceful));
  EXPECT_EQ(state(), core::NodeState::kDecommissioned);
  EXPECT_EQ(node_report("b").state, core::NodeState::kRunning);
}

TEST_F(DecommissionTest, ARecommissionedNodeHasItsWholeSizeBack) {
  ASSERT_TRUE(refresh_nodes(Decommission::kGraceful, 60));
  beat("a");
  files["out"] = "";
  ASSERT_TRUE(refresh_nodes(Decommission::kAtOnce));
  live_for(minutes(2));
  EXPECT_EQ(state(), core::NodeState::kRunning);
  EXPECT_EQ(node_report("a").total, Resource(8192, 8));
  EXPECT_THAT(allocate(master)->completed, IsEmpty());
}

TEST_F(DecommissionTest, AListThatCannotBeReadChangesNothing) {
  ASSERT_TRUE(refresh_nodes(Decommission::kAtOnce));
  files.erase("out");
  EXPECT_EQ(refusal(refresh_nodes(Decommission::kAtOnce)), ErrorCode::kInvalidConfiguration);
  EXPECT_EQ(join("a").action, NodeAction::kShutdown);
}

TEST_F(DecommissionTest, ANodeThatNoListNamesIsShutDownAndThenForgotten) {
  site.yarn["yarn.resourcemanager.nodes.include-path"] = "{dir}/in";
  files = {{"in", "b\n"}, {"out", ""}};
  ASSERT_TRUE(refresh_nodes(Decommission::kAtOnce));
  EXPECT_EQ(state(), core::NodeState::kShutdown);
  advance(minutes(1));
  EXPECT_FALSE(service->reports().node({"a", 1}));
}

}  // namespace
}  // namespace bobbin::service

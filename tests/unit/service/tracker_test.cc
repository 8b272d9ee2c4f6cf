#include <algorithm>
#include <random>

#include "tests/unit/service/rig.h"

namespace bobbin::service {
namespace {

using core::NodeState;
using TrackerTest = Rig;

TEST_F(TrackerTest, ARepeatedHeartbeatGetsTheSameReplyAndAnyOtherIdResyncs) {
  start();
  join("a");
  Master master = start_unmanaged();
  const std::vector<Grant> grants = run_containers(master, 2);
  ASSERT_TRUE(allocate(master, {.releases = {grants[0].id}}));

  const Heartbeat sent = nodes["a"];
  const HeartbeatReply first = beat("a");
  EXPECT_THAT(first.containers_to_kill, ElementsAre(grants[0].id));
  EXPECT_EQ(service->tracker().heartbeat(sent).response_id, first.response_id);
  EXPECT_EQ(service->tracker().heartbeat(sent).containers_to_kill, first.containers_to_kill);
  EXPECT_THAT(beat("a").containers_to_kill, IsEmpty());

  EXPECT_EQ(service->tracker().heartbeat(sent).action, NodeAction::kResync);
  EXPECT_EQ(node_report("a").state, NodeState::kRebooted);
  EXPECT_EQ(beat("a").action, NodeAction::kResync);
  EXPECT_EQ(allocate(master)->completed.at(0).id, grants[1].id);
}

TEST_F(TrackerTest, ANodeForgetsAnExitOnlyOnceTheMasterHasProvedThatItHeard) {
  start();
  join("a");
  Master master = start_unmanaged();
  const ContainerId id = run_containers(master, 1)[0].id;
  for (int repeat = 0; repeat < 2; ++repeat) {
    exit("a", id, 3);
    beat("a");
  }
  const AllocateReply told = *allocate(master);
  ASSERT_THAT(told.completed, SizeIs(1));
  EXPECT_EQ(told.completed[0].status, 3);
  EXPECT_THAT(beat("a").containers_to_forget, IsEmpty());

  EXPECT_THAT(allocate(master)->completed, IsEmpty());
  EXPECT_THAT(beat("a").containers_to_forget, ElementsAre(id));
}

TEST_F(TrackerTest, AReleasedContainerTakesRoomUntilItHasExited) {
  start();
  join("a");
  Master master = start_unmanaged();
  const ContainerId id = run_containers(master, 1, 8192)[0].id;
  const AllocateReply reply = *allocate(master, {.asks = {{.size = {1024, 1}, .count = 1}}, .releases = {id}});
  EXPECT_EQ(reply.completed.at(0).status, core::exit_status::kAborted);
  EXPECT_THAT(reply.allocated, IsEmpty());

  exit("a", id, 143);
  beat("a");
  const AllocateReply next = *allocate(master);
  EXPECT_THAT(next.allocated, SizeIs(1));
  EXPECT_THAT(next.completed, IsEmpty());
}

TEST_F(TrackerTest, WhateverTheOrderOfAReportOnlyTheMissingAreLostAndOnlyStraysKilled) {
  start();
  join("a", {.size = {64 * 1024, 64}});
  Master master = start_unmanaged();
  run_containers(master, 40);
  std::mt19937 random(7);
  std::vector<ContainerId>& running = nodes["a"].running;
  for (int round = 0; round < 30; ++round) {
    std::ranges::shuffle(running, random);
    const ContainerId vanished = running.back();
    const ContainerId stray{master.caller.attempt, 1000 + round};
    running.back() = stray;
    running.push_back(running.front());
    beat("a");
    running.pop_back();
    EXPECT_THAT(beat("a").containers_to_kill, ElementsAre(stray));
    running.pop_back();

    const AllocateReply reply = *allocate(master);
    ASSERT_THAT(reply.completed, SizeIs(1));
    EXPECT_EQ(reply.completed[0].id, vanished);
    EXPECT_EQ(reply.completed[0].cause, core::EndCause::kVanished);
  }
  EXPECT_EQ(node_report("a").containers, 10);
}

TEST_F(TrackerTest, WorkOfAnEarlierServerIsKilledAndCleanedUp) {
  start();
  const ContainerId orphan{{{5, 1}, 1}, 2};
  join("a", {.running = {orphan}, .applications = {{5, 1}, {5, 2}}});
  const HeartbeatReply reply = beat("a");
  EXPECT_THAT(reply.containers_to_kill, ElementsAre(orphan));
  EXPECT_THAT(reply.applications_to_clean, ElementsAre(ApplicationId{5, 1}, ApplicationId{5, 2}));
}

TEST_F(TrackerTest, ASilentNodeIsLostAndMastersHearOfItOnce) {
  start();
  join("a");
  Master master = start_unmanaged();
  run_containers(master, 1);
  advance(minutes(10) - Duration(1));
  EXPECT_EQ(node_report("a").state, NodeState::kRunning);
  advance(Duration(1));
  EXPECT_EQ(service->reports().node_counters()[NodeState::kLost], 1);

  const AllocateReply reply = *allocate(master);
  EXPECT_EQ(reply.completed.at(0).cause, core::EndCause::kNodeRemoved);
  ASSERT_THAT(reply.updated_nodes, SizeIs(1));
  EXPECT_EQ(reply.updated_nodes[0].update, core::NodeUpdate::kUnusable);
  EXPECT_THAT(allocate(master)->updated_nodes, IsEmpty());

  join("a");
  EXPECT_EQ(service->reports().node_counters()[NodeState::kLost], 0);
  EXPECT_EQ(allocate(master)->updated_nodes.at(0).update, core::NodeUpdate::kUsable);
}

TEST_F(TrackerTest, ANodeThatRestartsKeepsItsContainersOnlyIfItRecoveredThem) {
  start();
  join("a");
  Master master = start_unmanaged();
  const ContainerId id = run_containers(master, 1)[0].id;

  join("a", {.size = {4096, 4}, .running = {id}, .applications = {master.id()}});
  EXPECT_EQ(node_report("a").total, Resource(4096, 4));
  const AllocateReply reply = *allocate(master, {.asks = {{.size = {1024, 1}, .count = 1}}});
  EXPECT_THAT(reply.completed, IsEmpty());
  EXPECT_THAT(reply.node_tokens, SizeIs(1));

  join("a");
  EXPECT_THAT(allocate(master)->completed, SizeIs(2));
  EXPECT_EQ(node_report("a").available, Resource(8192, 8));
}

TEST_F(TrackerTest, UnfitNodesAreTurnedAwayWithTheReason) {
  site.yarn["yarn.resourcemanager.nodemanager.minimum.version"] = "3.4.1";
  site.yarn["yarn.resourcemanager.nodes.exclude-path"] = "{dir}/out";
  files["out"] = "10.0.0.9\n";
  locations["banned"] = {"10.0.0.9"};
  start();
  EXPECT_THAT(join("a", {.version = "3.4.1-SNAPSHOT"}).diagnostics, HasSubstr("minimum.version"));
  EXPECT_THAT(join("a", {.size = {512, 1}, .version = "3.5.0"}).diagnostics, HasSubstr("minimum-allocation"));
  EXPECT_EQ(join("a", {.size = {INT64_MAX, 1}, .version = "3.5.0"}).action, NodeAction::kShutdown);
  EXPECT_THAT(join("banned", {.version = "3.5.0"}).diagnostics, HasSubstr("exclude-path"));
  EXPECT_EQ(join("", {.version = "3.5.0"}).action, NodeAction::kShutdown);
  EXPECT_EQ(join("a", {.version = "3.10"}).action, NodeAction::kNormal);
  EXPECT_EQ(service->reports().node_counters()[NodeState::kDecommissioned], 1);
}

TEST_F(TrackerTest, RacksComeFromTheScriptOrTheTable) {
  files["racks"] = "10.0.0.2 /by-address\n";
  locations = {{"a", {"10.0.0.1", "/by-script"}}, {"b", {"10.0.0.2"}}};
  start();
  for (const char* host : {"a", "b", "c"}) join(host);
  EXPECT_EQ(node_report("a").address->rack, "/by-script");
  EXPECT_EQ(node_report("b").address->rack, "/by-address");
  EXPECT_EQ(node_report("c").address->rack, "/default-rack");
}

TEST_F(TrackerTest, NodesReportTheirOwnLabels) {
  site.yarn["yarn.node-labels.enabled"] = "true";
  site.yarn["yarn.node-labels.configuration-type"] = "distributed";
  start();
  ASSERT_TRUE(service->admin().add_labels(as("root"), std::vector<Label>{{"gpu"}}));
  EXPECT_TRUE(join("a", {.labels = std::vector<std::string>{"gpu"}}).labels_accepted);

  nodes["a"].labels = {"tpu"};
  EXPECT_THAT(beat("a").diagnostics, HasSubstr("no node label 'tpu'"));
  EXPECT_EQ(node_report("a").label, "gpu");
  nodes["a"].labels.emplace();
  EXPECT_TRUE(beat("a").labels_accepted);
  EXPECT_THAT(service->reports().node_labels(), IsEmpty());
  EXPECT_FALSE(service->admin().replace_labels(as("root"), std::vector<LabelChange>{{{"a", 0}, {"gpu"}}}, false));
}

TEST_F(TrackerTest, SignalsAndNewSizesReachTheNodeOnce) {
  start();
  join("a");
  Master master = start_unmanaged();
  const ContainerId id = run_containers(master, 1)[0].id;
  ASSERT_TRUE(service->client().signal(as("alice"), id, core::Signal::kGracefulShutdown));
  ASSERT_TRUE(service->admin().resize_nodes(as("root"), std::vector<NodeResize>{{{"a", 1}, {2048, 2}}}));

  const HeartbeatReply reply = beat("a");
  EXPECT_EQ(reply.signals.at(0).signal, core::Signal::kGracefulShutdown);
  EXPECT_EQ(reply.size, Resource(2048, 2));
  const HeartbeatReply next = beat("a");
  EXPECT_THAT(next.signals, IsEmpty());
  EXPECT_FALSE(next.size);
}

TEST_F(TrackerTest, LogAggregationEndsWhenEveryNodeHasReportedOrTimeIsUp) {
  using core::LogAggregation;
  site.yarn["yarn.log-aggregation-enable"] = "true";
  start();
  join("a");
  join("b");
  Master master = start_unmanaged();
  run_containers(master, 2);
  EXPECT_EQ(report(master.id()).log_aggregation, LogAggregation::kNotStarted);
  ASSERT_TRUE(service->masters().finish(master.caller, {core::FinalStatus::kSucceeded}));

  nodes["a"].log_aggregation = {{master.id(), LogAggregation::kSucceeded}};
  EXPECT_THAT(beat("a").applications_to_clean, ElementsAre(master.id()));
  EXPECT_EQ(report(master.id()).log_aggregation, LogAggregation::kRunning);
  live_for(minutes(11));
  EXPECT_EQ(report(master.id()).log_aggregation, LogAggregation::kTimedOut);
  nodes["b"].log_aggregation = {{master.id(), LogAggregation::kSucceeded}};
  beat("b");
  EXPECT_EQ(report(master.id()).log_aggregation, LogAggregation::kSucceeded);
}

TEST_F(TrackerTest, AnIdleServerWakesOnlyForItsDeadlines) {
  start();
  advance(hours(23));
  EXPECT_EQ(wake_ups, 0);
  join("a");
  live_for(minutes(30));
  EXPECT_LE(wake_ups, 4);
}

}  // namespace
}  // namespace bobbin::service

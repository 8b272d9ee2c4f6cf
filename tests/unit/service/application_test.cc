#include "rm/core/applications/application_life.h"
#include "rm/core/audit.h"
#include "rm/core/nodes/node_life.h"
#include "rm/core/settle.h"
#include "rm/service/limits.h"
#include "tests/unit/service/rig.h"

namespace bobbin::service {
namespace {

using core::AppState;

class ApplicationTest : public Rig {
 protected:
  /// The master that was launched last exits.
  void crash(int32_t status = 1) {
    const MasterContainer container = launches.back().container;
    exit(container.node->id.host, container.id, status);
    beat(container.node->id.host);
  }
  std::vector<int32_t> listed(const ApplicationFilter& filter) {
    std::vector<int32_t> sequences;
    for (const ApplicationReport& found : service->reports().applications(as("alice"), filter)) {
      sequences.push_back(found.submission->id.sequence);
    }
    return sequences;
  }
};

TEST_F(ApplicationTest, AMasterIsLaunchedWithItsContextAndFinishes) {
  start();
  join("a");
  const core::Submission submission = job();
  ASSERT_TRUE(submit(submission));
  ASSERT_TRUE(submit(submission));
  ASSERT_THAT(launches, SizeIs(1));
  EXPECT_EQ(launches[0].context->encoded, "launch");
  EXPECT_EQ(launches[0].environment.at(0).second, "/proxy/" + to_string(submission.id));

  Master master = start_launched();
  run_containers(master, 1);
  ASSERT_TRUE(service->masters().finish(master.caller, {core::FinalStatus::kFailed, "no input", "http://history"}));
  const ApplicationReport finishing = report(submission.id);
  EXPECT_EQ(finishing.state, AppState::kFinished);
  EXPECT_EQ(finishing.final_status, core::FinalStatus::kFailed);
  EXPECT_EQ(finishing.diagnostics, "no input");
  EXPECT_EQ(finishing.original_tracking_url, "http://history");
  EXPECT_EQ(finishing.usage.containers, 2);

  crash(0);
  EXPECT_FALSE(report(submission.id).usage.live);
  EXPECT_EQ(service->reports().application_counters("root"), (core::AppCounters{.submitted = 1, .completed = 1}));
}

TEST_F(ApplicationTest, AWaitingApplicationNamesTheUnhealthyNode) {
  start();
  join("a", {.health = {false, "the disk is full"}});
  const core::Submission submission = job();
  ASSERT_TRUE(submit(submission));
  EXPECT_THAT(report(submission.id).diagnostics, HasSubstr("a:1, which reports: the disk is full"));
  beat("a");
  EXPECT_THAT(launches, SizeIs(1));
}

TEST_F(ApplicationTest, FailedLaunchesUseUpTheAttempts) {
  launch_outcome = Error{ErrorCode::kRefused, "Connection refused."};
  start();
  join("a");
  core::Submission submission = job();
  submission.max_attempts = 9;
  ASSERT_TRUE(submit(submission));
  EXPECT_THAT(launches, SizeIs(2));
  EXPECT_EQ(report(submission.id).state, AppState::kFailed);
  EXPECT_THAT(report(submission.id).diagnostics, HasSubstr("Connection refused."));
  EXPECT_EQ(node_report("a").used, Resource());
}

TEST_F(ApplicationTest, ASilentMasterIsStoppedAndReplaced) {
  start();
  join("a");
  ASSERT_TRUE(submit(job()));
  Master master = start_launched();
  live_for(minutes(15) - Duration(1));
  EXPECT_EQ(report(master.id()).state, AppState::kRunning);
  beat("a");
  advance(Duration(1));
  EXPECT_EQ(report(master.id()).state, AppState::kAccepted);
  EXPECT_THAT(stops, ElementsAre(launches[0].container.id));
  EXPECT_THAT(launches, SizeIs(2));
}

TEST_F(ApplicationTest, AMasterThatLingersAfterUnregisteringIsStopped) {
  start();
  join("a");
  ASSERT_TRUE(submit(job()));
  Master master = start_launched();
  ASSERT_TRUE(service->masters().finish(master.caller, {core::FinalStatus::kSucceeded}));
  live_for(minutes(15));
  EXPECT_THAT(stops, SizeIs(1));
  EXPECT_EQ(report(master.id()).final_status, core::FinalStatus::kSucceeded);
}

TEST_F(ApplicationTest, OldAndExcusedFailuresDoNotCountAndOldAttemptsAreForgotten) {
  start();
  join("a");
  core::Submission submission = job();
  submission.failure_validity = minutes(1);
  ASSERT_TRUE(submit(submission));
  for (std::size_t round = 0; round < core::kMaxAttemptsKept; ++round) crash(core::exit_status::kDisksFailed);
  crash();
  advance(seconds(61));
  crash();
  EXPECT_EQ(report(submission.id).state, AppState::kAccepted);
  crash();
  EXPECT_EQ(report(submission.id).state, AppState::kFailed);
  const std::vector<AttemptReport> attempts = service->reports().attempts(submission.id);
  EXPECT_THAT(attempts, SizeIs(core::kMaxAttemptsKept));
  EXPECT_EQ(attempts.back().id.number, 103);
}

TEST_F(ApplicationTest, MastersAvoidNodesWhereTheyFailedWhileThoseAreFew) {
  site.yarn["yarn.resourcemanager.am.max-attempts"] = "5";
  site.yarn["yarn.resourcemanager.am-scheduling.node-blacklisting-enabled"] = "true";
  start();
  for (const char* host : {"a", "b", "c", "d", "e", "f"}) join(host);
  ASSERT_TRUE(submit(job()));
  crash();
  crash();
  ASSERT_THAT(launches, SizeIs(3));
  EXPECT_EQ(launches[0].container.node->id.host, "a");
  EXPECT_EQ(launches[1].container.node->id.host, "b");
  EXPECT_EQ(launches[2].container.node->id.host, "a");
}

TEST_F(ApplicationTest, TheNextMasterGetsKeptContainersAndTheExitsThatTheLastMayHaveMissed) {
  start();
  join("a");
  core::Submission submission = job();
  submission.keep_containers = true;
  ASSERT_TRUE(submit(submission));
  Master first = start_launched();
  const std::vector<Grant> grants = run_containers(first, 2);
  exit("a", grants[0].id, 0);
  beat("a");
  ASSERT_THAT(allocate(first)->completed, SizeIs(1));
  ASSERT_TRUE(service->client().fail_attempt(as("alice"), first.caller.attempt));

  MasterRegistrationReply registered;
  Master second = start_launched(&registered);
  ASSERT_THAT(registered.kept_containers, SizeIs(1));
  EXPECT_EQ(registered.kept_containers[0].id, grants[1].id);
  EXPECT_THAT(registered.node_tokens, SizeIs(1));
  const AllocateReply reply = *allocate(second, {.releases = {grants[1].id}});
  ASSERT_THAT(reply.completed, SizeIs(2));
  EXPECT_EQ(reply.completed[0].id, grants[0].id);
}

TEST_F(ApplicationTest, ALifetimeCanBeExtendedUpToTheQueuesMaximum) {
  site.capacity["root.default.maximum-application-lifetime"] = "300";
  start();
  core::Submission submission = job();
  submission.lifetime_seconds = 60;
  ASSERT_TRUE(submit(submission));
  EXPECT_EQ(report(submission.id).remaining_seconds, 60);
  const auto set_expiry = [&](std::string_view text) {
    return service->client().set_expiry(as("alice"), submission.id, text);
  };
  EXPECT_EQ(refusal(set_expiry("tomorrow")), ErrorCode::kBadArgument);
  EXPECT_EQ(refusal(set_expiry("2001-01-01T00:00:00.000+0000")), ErrorCode::kBadArgument);
  EXPECT_EQ(*set_expiry("2099-01-01T00:00:00.000+0000"), "2023-11-14T22:18:20.000+0000");

  advance(seconds(299));
  EXPECT_EQ(report(submission.id).state, AppState::kAccepted);
  advance(seconds(1));
  EXPECT_EQ(report(submission.id).state, AppState::kKilled);
}

TEST(ExpiryText, ReadsOffsetsAndRefusesTheRest) {
  EXPECT_EQ(parse_expiry("2023-11-14T23:43:20.050+0130"), Time(Duration(1'700'000'000'050)));
  EXPECT_EQ(format_expiry(Time(Duration(1'700'000'000'050))), "2023-11-14T22:13:20.050+0000");
  for (const char* text :
       {"", "2023-11-14T22:13:20+0000", "2023-11-14T22:13:20.000", "2023-11-14T22:13:20.000+0000x"}) {
    EXPECT_FALSE(parse_expiry(text)) << text;
  }
}

TEST_F(ApplicationTest, OnlyTheLatestFinishedApplicationsAreKept) {
  site.yarn["yarn.resourcemanager.max-completed-applications"] = "2";
  start();
  std::vector<ApplicationId> ids;
  ids.reserve(5);
  for (int count = 0; count < 5; ++count) ids.push_back(start_unmanaged().id());
  for (const int position : {3, 0, 1, 4}) ASSERT_TRUE(service->client().kill(as("alice"), ids[position], ""));
  EXPECT_THAT(listed({}), ElementsAre(2, 3, 5));
  EXPECT_THAT(listed({.states = {AppState::kKilled}}), ElementsAre(2, 5));
  EXPECT_EQ(refusal(service->reports().application(as("alice"), ids[0])), ErrorCode::kApplicationNotFound);
}

TEST_F(ApplicationTest, FiltersCombineAndFollowChanges) {
  site.capacity = {{"root.queues", "default,team"},
                   {"root.default.capacity", "50"},
                   {"root.team.capacity", "50"},
                   {"root.team.queues", "x"},
                   {"root.team.x.capacity", "100"}};
  start();
  std::vector<ApplicationId> ids;
  for (const auto& [user, queue, type, tag] : {std::array{"alice", "default", "SPARK", "Livy-1"},
                                               {"bob", "x", "spark", "livy-2"},
                                               {"alice", "x", "MAPREDUCE", "livy-2"}}) {
    core::Submission submission = job();
    submission.queue = queue;
    submission.type = type;
    submission.tags = {tag, "all"};
    ids.push_back(submission.id);
    ASSERT_TRUE(submit(submission, user));
  }
  EXPECT_THAT(listed({.types = {"Spark"}}), ElementsAre(1, 2));
  EXPECT_THAT(listed({.tags = {"livy-1", "ALL"}, .limit = 2}), ElementsAre(1, 2));
  EXPECT_THAT(listed({.users = {"alice"}, .tags = {"livy-2"}}), ElementsAre(3));
  EXPECT_THAT(listed({.scope = ApplicationFilter::Scope::kOwn}), ElementsAre(1, 3));
  EXPECT_THAT(listed({.queues = {"nowhere"}}), IsEmpty());

  ASSERT_TRUE(service->client().move(as("alice"), ids[0], "x"));
  ASSERT_TRUE(service->client().kill(as("alice"), ids[2], ""));
  EXPECT_THAT(listed({.queues = {"team"}}), ElementsAre(1, 2));
  EXPECT_THAT(listed({.queues = {"x"}}), ElementsAre(1, 2, 3));
  EXPECT_THAT(listed({.finished = {.from = now()}}), ElementsAre(3));
  EXPECT_EQ(service->reports().application_counters("root.team").pending, 2);
}

TEST_F(ApplicationTest, ACopyOfTheCoreGoesItsOwnWay) {
  start();
  core::Cluster cluster{{.node_expiry = minutes(1), .allocation_expiry = minutes(2)}, service->scheduler()};
  const auto address = std::make_shared<const core::NodeAddress>(core::NodeAddress{.id = {"a", 1}});
  core::register_node(cluster, {address, {8192, 8}}, {}, {}, now());
  const core::AppHandle handle = core::admit_application(cluster,
                                                         {.submission = std::make_shared<core::Submission>(job()),
                                                          .placement = {"default"},
                                                          .master = {{1024, 1}, {core::ResourceRequest()}}},
                                                         now());
  core::settle(cluster, now());

  core::Cluster copy = cluster;
  core::run_timers(copy, now() + minutes(1));
  EXPECT_EQ(copy.applications.size(), 0U);
  EXPECT_EQ(cluster.applications[handle].attempt().state, core::AttemptState::kAllocated);
  EXPECT_THAT(core::audit(copy), IsEmpty());
  EXPECT_THAT(core::audit(cluster), IsEmpty());
}

TEST_F(ApplicationTest, ABadSubmissionLeavesNoTrace) {
  start();
  const auto refused = [&](const std::function<void(core::Submission&)>& spoil) {
    core::Submission submission = job();
    spoil(submission);
    return refusal(submit(submission));
  };
  using enum ErrorCode;
  EXPECT_EQ(refused([](auto& job) { job.tags = {"na\xC3\xAFve"}; }), kBadArgument);
  EXPECT_EQ(refused([](auto& job) { job.name.assign(kMaxTextBytes + 1, 'n'); }), kBadArgument);
  EXPECT_EQ(refused([](auto& job) { job.lifetime_seconds = 0; }), kBadArgument);
  EXPECT_EQ(refused([](auto& job) { job.queue = ""; }), kBadArgument);
  EXPECT_EQ(refused([](auto& job) { job.launch = nullptr; }), kBadArgument);
  EXPECT_EQ(refused([](auto& job) { job.has_reservation = true; }), kUnsupported);
  EXPECT_EQ(refused([](auto& job) { job.master_size.reset(); }), kInvalidResourceRequest);
  EXPECT_EQ(refused([](auto& job) { job.master_requests = {{.place = "a"}}; }), kInvalidResourceRequest);
  EXPECT_THAT(listed({}), IsEmpty());
}

}  // namespace
}  // namespace bobbin::service

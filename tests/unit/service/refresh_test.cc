#include "scheduler/scheduler.h"
#include "tests/unit/service/rig.h"

namespace bobbin::service {
namespace {

class RefreshTest : public Rig {
 protected:
  void write_queue_limit(int limit) { site.capacity["root.default.max-parallel-apps"] = std::to_string(limit); }
  int queue_limit() { return service->reports().queue(as("root"), {"default"})->max_parallel_applications; }
};

TEST_F(RefreshTest, AFailedReloadNamesEveryProblemAndChangesNothing) {
  write_queue_limit(1);
  start();
  write_queue_limit(2);
  site.capacity["root.default.user-limit-factor"] = "much";
  site.capacity["root.default.state"] = "ASLEEP";
  const Result<void> result = refresh(Refresh::kQueues);
  ASSERT_EQ(refusal(result), ErrorCode::kInvalidConfiguration);
  EXPECT_THAT(result.error().message, testing::AllOf(HasSubstr("user-limit-factor"), HasSubstr("ASLEEP")));
  EXPECT_EQ(queue_limit(), 1);
  EXPECT_TRUE(refresh(Refresh::kAdminAcls)) << "a broken capacity-scheduler.xml must not block other refreshes";
}

TEST_F(RefreshTest, ReloadsRunOneAtATimeAndADryRunChangesNothing) {
  write_queue_limit(1);
  start();
  as("root");
  holding = true;
  std::vector<int> limits;
  write_queue_limit(2);
  for (const bool dry_run : {true, false}) {
    service->admin().reload_queues({}, dry_run, [&](const Problems&) { limits.push_back(queue_limit()); });
  }
  for (int round = 0; round < 2; ++round) {
    ASSERT_THAT(held, SizeIs(1));
    std::exchange(held, {}).front()();
  }
  EXPECT_THAT(limits, ElementsAre(1, 2));
}

TEST_F(RefreshTest, TheAutoRefreshPolicyFollowsTheFilesTime) {
  site.yarn["yarn.resourcemanager.scheduler.monitor.enable"] = "true";
  site.yarn["yarn.resourcemanager.scheduler.monitor.policies"] =
      "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.QueueConfigurationAutoRefreshPolicy";
  write_queue_limit(1);
  start();
  write_queue_limit(2);
  advance(minutes(1));
  EXPECT_EQ(queue_limit(), 1);
  scheduler_file_modified = now();
  advance(seconds(10));
  EXPECT_EQ(queue_limit(), 2);
}

TEST_F(RefreshTest, QueuesKeptInMemoryAreNotReplacedByTheFile) {
  site.yarn["yarn.scheduler.configuration.store.class"] = "memory";
  write_queue_limit(1);
  start();
  conf::Properties edited = service->configuration().scheduler_properties;
  edited.set("yarn.scheduler.capacity.root.default.max-parallel-apps", "7");
  const auto expect_success = [](const Problems& problems) { EXPECT_FALSE(has_errors(problems)); };
  service->admin().reload_queues(edited, false, expect_success);
  EXPECT_EQ(refusal(refresh(Refresh::kQueues)), ErrorCode::kRefused);
  EXPECT_EQ(queue_limit(), 7);
}

TEST_F(RefreshTest, TheHighestPriorityHasARefreshOfItsOwn) {
  start();
  const ApplicationId id = start_unmanaged().id();
  site.yarn["yarn.cluster.max-application-priority"] = "5";
  ASSERT_TRUE(refresh(Refresh::kQueues));
  EXPECT_EQ(*service->client().set_priority(as("alice"), id, 9), 0);
  ASSERT_TRUE(refresh(Refresh::kMaxPriority));
  EXPECT_EQ(*service->client().set_priority(as("alice"), id, 9), 5);
}

TEST_F(RefreshTest, DynamicResourcesOverrideWhatNodesReport) {
  start();
  join("a");
  files["dynamic-resources.xml"] = R"(<configuration>
    <property name="yarn.resource.dynamic.nodes" value="a:1,b:1"/>
    <property name="yarn.resource.dynamic.a:1.memory" value="2048"/>
    <property name="yarn.resource.dynamic.a:1.vcores" value="2"/>
    <property name="yarn.resource.dynamic.b:1.memory" value="3072"/>
    <property name="yarn.resource.dynamic.b:1.vcores" value="3"/>
  </configuration>)";
  ASSERT_TRUE(refresh(Refresh::kNodeResources));
  EXPECT_EQ(beat("a").size, Resource(2048, 2));
  EXPECT_EQ(join("b").size, Resource(3072, 3));
  EXPECT_EQ(service->scheduler().partitions().cluster_total, Resource(5120, 5));
}

TEST_F(RefreshTest, LabelChangesAreAllOrNothingAndAHostsLabelReplacesItsNodes) {
  site.yarn["yarn.node-labels.enabled"] = "true";
  start();
  join("a");
  AdminService admin = service->admin();
  const auto replace = [&](const std::vector<LabelChange>& changes) {
    return refusal(admin.replace_labels(as("root"), changes, true));
  };
  EXPECT_FALSE(admin.add_labels(as("root"), std::vector<Label>{{"gpu"}, {"-bad"}}));
  EXPECT_THAT(service->reports().labels(), IsEmpty());
  ASSERT_TRUE(admin.add_labels(as("root"), std::vector<Label>{{"gpu"}, {"ssd"}}));

  EXPECT_EQ(replace({{{"a", 1}, {"gpu"}}, {{"b", 0}, {"gpu"}}}), ErrorCode::kNodeNotFound);
  EXPECT_EQ(replace({{{"a", 1}, {"gpu", "ssd"}}}), ErrorCode::kRefused);
  EXPECT_EQ(node_report("a").label, "");
  EXPECT_EQ(replace({{{"a", 1}, {"gpu"}}}), std::nullopt);
  EXPECT_EQ(node_report("a").label, "gpu");
  EXPECT_EQ(replace({{{"a", 0}, {"ssd"}}}), std::nullopt);
  EXPECT_EQ(node_report("a").label, "ssd");
  ASSERT_TRUE(admin.remove_labels(as("root"), std::vector<std::string>{"ssd"}));
  EXPECT_THAT(service->reports().node_labels(), IsEmpty());
}

}  // namespace
}  // namespace bobbin::service

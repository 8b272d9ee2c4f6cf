#include "tests/unit/queues/fixture.h"

namespace bobbin::scheduler {
namespace {

using QueueReading = QueuesTest;

TEST_F(QueueReading, GivesEveryProblemAtOnceWithItsPlace) {
  EXPECT_THAT(load("root.queues=a,b root.a.capacity=60 root.b.capacity=30 root.a.state=PAUSED "
                   "root.b.maximum-allocation-mb=9000 node-locality-delay=soon"),
              UnorderedElementsAre(
                  "c.xml:1: error: yarn.scheduler.capacity.root.queues: the capacities of the children of root add up "
                  "to 90, not 100 (a=60, b=30); change them so that they make 100",
                  "c.xml:4: error: yarn.scheduler.capacity.root.a.state: 'PAUSED' is not RUNNING or STOPPED",
                  AllOf(HasSubstr("c.xml:5: "), HasSubstr("9,000 is more than the cluster's largest container, 8,192")),
                  AllOf(HasSubstr("c.xml:6: "), HasSubstr("'soon'"))));
}

TEST_F(QueueReading, DoesNotBlameTheSumForAnUnreadableCapacity) {
  EXPECT_THAT(load("root.queues=a,b root.a.capacity=50% root.b.capacity=50"),
              ElementsAre(HasSubstr("root.a.capacity: '50%' is not a capacity; write a percentage without its sign")));
}

TEST_F(QueueReading, BlamesAnInheritedWeightWhereItIsWritten) {
  EXPECT_THAT(load("root.queues=a root.a.capacity=100 root.user-settings.alice.weight=2"),
              ElementsAre(AllOf(HasSubstr("c.xml:3: error: yarn.scheduler.capacity.root.user-settings.alice.weight: "),
                                HasSubstr("minimum-user-limit-percent of root.a"))));
}

TEST_F(QueueReading, AcceptsABadValueThatNothingReads) {
  EXPECT_THAT(load("root.queues=a root.a.capacity=100 root.capacity=all root.user-limit-factor=x root.gone.state=?"),
              IsEmpty());
  EXPECT_THAT(warnings, UnorderedElementsAre(HasSubstr("root.capacity: ignored: the root always has the whole"),
                                             HasSubstr("user-limit-factor: ignored: root is a parent"),
                                             HasSubstr("there is no queue 'root.gone'")));
}

TEST_F(QueueReading, WarnsOfKeysThatDoNotAct) {
  EXPECT_THAT(load("root.queues=a root.a.capacity=[memory=4GB,vcores=1,tpu=1] root.a.maximum-capacity=50 "
                   "root.a.leaf-queue-template.capacity=5 root.a.allow-zero-capacity-sum=true "
                   "root.a.ordering-policy.fair.enable-size-based-weight=true"),
              IsEmpty());
  EXPECT_THAT(warnings, UnorderedElementsAre(HasSubstr("'4GB' has no known unit"), HasSubstr("'tpu' is not in"),
                                             HasSubstr("the maximum must be in absolute resources too"),
                                             HasSubstr("root.a.auto-create-child-queue.enabled set to true"),
                                             HasSubstr("root.a is a leaf"), HasSubstr("ordering-policy set to fair")));
}

TEST_F(QueueReading, RefusesWhatSwitchesOnSomethingAbsent) {
  EXPECT_THAT(load("root.queues=a root.a.capacity=100 root.a.reservable=true root.a.ordering-policy=com.example.Mine "
                   "resource-calculator=com.example.Mine node-order=tight "
                   "schedule-asynchronously.enable=false"),
              UnorderedElementsAre(HasSubstr("reservation system"), HasSubstr("Custom classes are not supported"),
                                   HasSubstr("DominantResourceCalculator"), HasSubstr("pack or spread")));
}

TEST_F(QueueReading, TellsQueuesFromSettingsOfTheSameName) {
  ASSERT_THAT(load("root.queues=capacity,state root.capacity.capacity=25 root.state.capacity=75 "
                   "root.state.state=STOPPED root.capacity.user-settings.first.last.weight=0.5"),
              IsEmpty());
  EXPECT_EQ(capacity("capacity").capacity, 0.25F);
  EXPECT_EQ(queue("state").state, QueueState::kStopped);
  EXPECT_EQ(queue("capacity").user_weight("first.last"), 0.5F);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(QueueReading, LimitsTheDepth) {
  std::string path = "root";
  for (int depth = 0; depth <= kMaxQueueDepth; ++depth) {
    set(std::string(path).append(".queues=q"));
    path += ".q";
    set(std::string(path).append(".capacity=1w"));
  }
  EXPECT_THAT(load(), ElementsAre(HasSubstr("at most 100 levels deep")));
}

TEST_F(QueueReading, ReadsTheLargestContainerInAnySpelling) {
  set("root.queues=a root.a.capacity=100");
  for (const char* value : {"memory=2G,vcores=2", "memory-mb=2048, vcores=2", "vcores=2,memory-mb=2 g,"}) {
    ASSERT_THAT(load(std::string("root.a.maximum-allocation=").append(value).append(";")), IsEmpty()) << value;
    EXPECT_EQ(queue("a").maximum_allocation, Resource(2048, 2)) << value;
  }
  for (const char* value : {"2048", "memory-mb=", "memory-mb=-1", "memory-mb=2Gi", "tpu=1", "=", "a=b=c"}) {
    EXPECT_THAT(load(std::string("root.a.maximum-allocation=").append(value)),
                ElementsAre(HasSubstr("root.a.maximum-allocation: '")))
        << value;
  }
}

TEST_F(QueueReading, ReadsPreemptionOnlyWhenItsMonitorRuns) {
  const std::string keys = "yarn.resourcemanager.monitor.capacity.preemption.";
  ASSERT_THAT(load("root.queues=a root.a.capacity=100 " + keys + "monitoring_interval=0"), IsEmpty());
  EXPECT_TRUE(queue("a").preemption_disabled);
  EXPECT_THAT(load("yarn.resourcemanager.scheduler.monitor.enable=true"),
              ElementsAre(HasSubstr("monitoring_interval")));
  ASSERT_THAT(load(keys + "monitoring_interval=250"), IsEmpty());
  EXPECT_TRUE(tree().spec().preemption.enabled);
  EXPECT_EQ(tree().spec().preemption.interval, Duration(250));
  EXPECT_FALSE(queue("a").preemption_disabled);
}

}  // namespace
}  // namespace bobbin::scheduler

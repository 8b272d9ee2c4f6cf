#include "tests/unit/queues/fixture.h"

namespace bobbin::scheduler {
namespace {

using QueueCreation = QueuesTest;

constexpr std::string_view kFlexible =
    "root.queues=dyn root.dyn.capacity=100 root.dyn.auto-queue-creation-v2.enabled=true";

TEST_F(QueueCreation, SaysWhyItCannotCreate) {
  ASSERT_THAT(load(kFlexible), IsEmpty());
  ASSERT_EQ(create("dyn.leaf"), "");
  EXPECT_EQ(create("dyn.leaf"), "");
  EXPECT_THAT(create("root.other"),
              HasSubstr("set yarn.scheduler.capacity.root.auto-queue-creation-v2.enabled to true"));
  EXPECT_THAT(create("root.dyn.a.b.c"), HasSubstr("more than 2 levels below root.dyn"));
  EXPECT_THAT(create("root.dyn.leaf.a"), HasSubstr("root.dyn.leaf is a leaf"));
  EXPECT_THAT(create("root.dyn. "), HasSubstr("empty part"));
  EXPECT_THAT(create("nowhere.a"), HasSubstr("there is no queue 'nowhere'"));
  EXPECT_THAT(create("root.dyn." + std::string(2000, 'x')), HasSubstr("longer than 1,024 bytes"));
}

TEST_F(QueueCreation, MakesNoParentForALeafThatIsRefused) {
  set(kFlexible);
  ASSERT_THAT(load("root.dyn.*.auto-queue-creation-v2.leaf-template.user-limit-factor=many"), IsEmpty());
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("no queue can be created with it")));
  EXPECT_THAT(create("root.dyn.team.a"), HasSubstr("leaf-template.user-limit-factor: 'many' is not a number"));
  EXPECT_FALSE(key("team"));
}

TEST_F(QueueCreation, NeedsWeightsInAFlexibleTemplateInLegacyMode) {
  set(kFlexible);
  ASSERT_THAT(load("root.dyn.auto-queue-creation-v2.template.capacity=25"), IsEmpty());
  EXPECT_THAT(create("root.dyn.a"), HasSubstr("can only have a weight"));
}

TEST_F(QueueCreation, GivesTheAbsoluteEquivalentOfAPercentageTemplate) {
  EXPECT_THAT(load("root.queues=users root.users.capacity=[memory=12288,vcores=12] "
                   "root.users.auto-create-child-queue.enabled=true root.users.leaf-queue-template.capacity=25"),
              ElementsAre(AllOf(HasSubstr("c.xml:4: "), HasSubstr("use [memory=3072,vcores=3]"))));
}

TEST_F(QueueCreation, HandsAnAbsoluteGuaranteeOnAndBack) {
  ASSERT_THAT(load("root.queues=users root.users.capacity=[memory=4096,vcores=4] "
                   "root.users.auto-create-child-queue.enabled=true "
                   "root.users.leaf-queue-template.capacity=[memory=4096,vcores=4]"),
              IsEmpty());
  ASSERT_EQ(create("users.alice"), "");
  ASSERT_EQ(create("users.bob"), "");
  EXPECT_EQ(capacity("bob").effective_min, Resource());
  occupy("bob");
  EXPECT_TRUE(tree().rebalance_managed_queues(partitions, *this));
  EXPECT_EQ(capacity("alice").effective_min, Resource());
  EXPECT_EQ(capacity("bob").effective_min, Resource(4096, 4));
  EXPECT_FALSE(tree().rebalance_managed_queues(partitions, *this));
}

TEST_F(QueueCreation, ExpiresAQueueThatIsIdleTwiceRunning) {
  ASSERT_THAT(load(kFlexible), IsEmpty());
  ASSERT_EQ(create("root.dyn.team.a"), "");
  const QueueKey team = key("team");
  const QueueKey a = key("a");
  const auto round = [&] { return tree().expire_idle_queues(partitions, *this); };
  EXPECT_THAT(round(), IsEmpty());
  occupy("a");
  EXPECT_THAT(round(), IsEmpty());
  vacate(a);
  EXPECT_THAT(round(), IsEmpty());
  EXPECT_THAT(round(), ElementsAre(a));
  EXPECT_THAT(round(), IsEmpty());
  EXPECT_THAT(round(), ElementsAre(team));
  EXPECT_THAT(queue("dyn").children, IsEmpty());
}

}  // namespace
}  // namespace bobbin::scheduler

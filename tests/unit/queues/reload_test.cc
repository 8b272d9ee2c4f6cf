#include "tests/unit/queues/fixture.h"

namespace bobbin::scheduler {
namespace {

using QueueReload = QueuesTest;

TEST_F(QueueReload, KeepsKeysAndDoesNotReuseOneAtOnce) {
  ASSERT_THAT(load("root.queues=a,b root.a.capacity=1w root.b.capacity=1w"), IsEmpty());
  const QueueKey a = key("a");
  const QueueKey b = key("b");
  ASSERT_THAT(load("root.queues=c,b root.c.capacity=1w root.a.state=STOPPED"), IsEmpty());
  EXPECT_EQ(key("b"), b);
  EXPECT_FALSE(tree().contains(a));
  EXPECT_FALSE(key("a"));
}

TEST_F(QueueReload, ReportsEveryProblemAndLeavesNoTrace) {
  ASSERT_THAT(load("root.queues=a,b,c root.a.capacity=1w root.b.capacity=1w root.c.capacity=1w"), IsEmpty());
  EXPECT_THAT(load("root.queues=b,c root.b.queues=x root.b.x.capacity=1w root.c.maximum-allocation-mb=1024 "
                   "root.c.accessible-node-labels=gpu"),
              UnorderedElementsAre(HasSubstr("root.a is RUNNING, and only a stopped queue can be removed"),
                                   HasSubstr("root.b is a RUNNING leaf"),
                                   HasSubstr("would shrink from 8,192 MB, 4 vcores to 1,024 MB, 4 vcores")));
  EXPECT_FALSE(partitions.find("gpu"));
}

TEST_F(QueueReload, DetachesARemovedQueueUntilItsApplicationsEnd) {
  ASSERT_THAT(load("root.queues=a,p root.a.capacity=1w root.p.capacity=1w root.p.queues=x root.p.x.capacity=1w"),
              IsEmpty());
  occupy("x");
  const QueueKey x = key("x");
  ASSERT_THAT(load("root.queues=a root.p.state=STOPPED root.p.x.state=STOPPED"), IsEmpty());
  EXPECT_TRUE(tree()[x].detached);
  EXPECT_TRUE(tree()[tree()[x].parent].detached);
  EXPECT_FALSE(key("root.p.x"));
  EXPECT_THAT(tree().subtree(), ElementsAre(QueueTree::root(), key("a")));

  ASSERT_THAT(load("root.queues=a,p"), IsEmpty());
  EXPECT_NE(key("x"), x);
  vacate(x);
  ASSERT_THAT(load(), IsEmpty());
  EXPECT_FALSE(tree().contains(x));
  EXPECT_TRUE(key("x"));
}

TEST_F(QueueReload, LeavesSiblingsInTheOrderOfAJavaHashMap) {
  const auto names = [&] {
    std::string joined;
    for (const QueueKey child : tree()[QueueTree::root()].children) joined += tree()[child].name;
    return joined;
  };
  ASSERT_THAT(load("root.queues=c,a,b root.a.capacity=1w root.b.capacity=1w root.c.capacity=1w"), IsEmpty());
  EXPECT_EQ(names(), "cab");
  ASSERT_THAT(load(), IsEmpty());
  EXPECT_EQ(names(), "abc");
}

TEST_F(QueueReload, MayAllowAZeroSumAndUseItAtOnce) {
  ASSERT_THAT(load("root.queues=a root.a.capacity=100"), IsEmpty());
  EXPECT_THAT(load("root.a.capacity=0"), ElementsAre(HasSubstr("add up to 0")));
  EXPECT_THAT(load("root.allow-zero-capacity-sum=true"), IsEmpty());
}

TEST_F(QueueReload, KeepsTheGuaranteesUnderAWeightedManagedParent) {
  ASSERT_THAT(load("legacy-queue-mode.enabled=false root.queues=users root.users.capacity=1w "
                   "root.users.auto-create-child-queue.enabled=true root.users.leaf-queue-template.capacity=50"),
              IsEmpty());
  ASSERT_EQ(create("users.alice"), "");
  occupy("alice");
  ASSERT_THAT(load(), IsEmpty());
  EXPECT_EQ(capacity("alice").effective_min, Resource(8192, 8));
}

TEST_F(QueueReload, KeepsWhatOnlyAStartReads) {
  ASSERT_THAT(load("root.queues=a root.a.capacity=100"), IsEmpty());
  ASSERT_THAT(load("resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator "
                   "node-locality-delay=3"),
              IsEmpty());
  EXPECT_FALSE(tree().spec().calculator.dominant());
  EXPECT_EQ(tree().spec().node_locality_delay, 3);

  resources.types.list.push_back({"gpu", ""});
  EXPECT_THAT(load(), ElementsAre(HasSubstr("resource types cannot change")));
}

TEST_F(QueueReload, TellsAnAmbiguousNameFromAnUnknownOne) {
  ASSERT_THAT(load("root.queues=a,b root.a.capacity=1w root.b.capacity=1w root.b.queues=a root.b.a.capacity=1w"),
              IsEmpty());
  EXPECT_TRUE(tree().find("a").ambiguous);
  EXPECT_FALSE(tree().find("z").ambiguous);
  ASSERT_THAT(load("root.queues=b root.a.state=STOPPED"), IsEmpty());
  EXPECT_EQ(queue("a").path, "root.b.a");
}

}  // namespace
}  // namespace bobbin::scheduler

#include <array>
#include <random>

#include "tests/unit/queues/fixture.h"

namespace bobbin::scheduler {
namespace {

using QueueCapacitiesTest = QueuesTest;

TEST_F(QueueCapacitiesTest, AreZeroInAPartitionThatIsNotConfigured) {
  ASSERT_THAT(load("root.queues=a,b root.a.capacity=50 root.b.capacity=50 root.a.accessible-node-labels=gpu "
                   "root.a.accessible-node-labels.gpu.capacity=100 root.b.accessible-node-labels=ssd"),
              IsEmpty());
  const PartitionKey gpu = partitions.find("gpu");
  partitions.edit(gpu).total = {8192, 8};
  tree().update_capacities(partitions);
  EXPECT_EQ(queue("a").capacity(gpu).effective_min, Resource(8192, 8));
  EXPECT_EQ(queue("b").capacity(gpu).effective_max, Resource());
  EXPECT_TRUE(queue("a").can_access(gpu));
  EXPECT_FALSE(queue("b").can_access(gpu));
  EXPECT_TRUE(tree()[QueueTree::root()].can_access(partitions.intern("later")));
}

/// The scheduler may put updates off and merge them only because of this.
TEST_F(QueueCapacitiesTest, DoNotDependOnEarlierClusterSizes) {
  std::mt19937 random(7);
  set("root.queues=a,b root.a.queues=x,y root.a.capacity=[memory=9000,vcores=9] root.b.capacity=[memory=5000,vcores=3] "
      "root.a.x.capacity=[memory=4000,vcores=5] root.a.y.capacity=[memory=3000,vcores=1]");
  for (const char* change : {"", "legacy-queue-mode.enabled=false root.b.capacity=1w root.a.y.capacity=30"}) {
    ASSERT_THAT(load(change), IsEmpty());
    const QueueTree fresh = tree();
    for (int round = 0; round < 200; ++round) {
      const auto nodes = static_cast<int64_t>(random() % 6);
      partitions.cluster_total = partitions.edit(kDefaultPartition).total = Resource(4099, 3) * nodes;
      tree().update_capacities(partitions);
      QueueTree direct = fresh;
      direct.update_capacities(partitions);
      for (const QueueKey each : tree().keys()) {
        const auto figures = [&](const QueueTree& of) {
          const QueueCapacity& row = of[each].capacity(kDefaultPartition);
          return std::tuple(row.effective_min, row.effective_max, row.absolute_capacity, row.absolute_maximum,
                            of[each].max_applications);
        };
        ASSERT_EQ(figures(tree()), figures(direct)) << tree()[each].path << " with " << nodes << " nodes";
      }
    }
  }
}

TEST_F(QueueCapacitiesTest, NeverGuaranteeMoreThanTheParentHasWhenModesMix) {
  constexpr std::array<std::string_view, 3> kUnits{"", "%", "w"};
  std::mt19937 random(11);
  set("legacy-queue-mode.enabled=false root.queues=a,b,c");
  for (int round = 0; round < 200; ++round) {
    for (const char* name : {"a", "b", "c"}) {
      std::string pair = std::string("root.").append(name).append(".capacity=[memory=");
      const std::string_view unit = kUnits[random() % 3];
      pair.append(std::to_string(random() % (unit.empty() ? 20000 : 100))).append(unit).append(",vcores=");
      set(pair.append(std::to_string(random() % 20)).append(kUnits[random() % 3]).append("]"));
    }
    ASSERT_THAT(load(), IsEmpty());
    const Resource sum = capacity("a").effective_min + capacity("b").effective_min + capacity("c").effective_min;
    ASSERT_TRUE(sum.fits_in(partitions.cluster_total)) << "round " << round;
  }
}

}  // namespace
}  // namespace bobbin::scheduler

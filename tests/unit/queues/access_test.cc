#include "tests/unit/queues/fixture.h"

namespace bobbin::scheduler {
namespace {

using QueueAccess = QueuesTest;

TEST_F(QueueAccess, UsesTheQueuesDefaultPriorityWhereAnEntryHasNone) {
  set("yarn.acl.enable=true yarn.cluster.max-application-priority=10 root.queues=a root.a.capacity=100");
  ASSERT_THAT(
      load("root.a.default-application-priority=2;root.a.acl_application_max_priority=[user=alice max_priority=4]"),
      IsEmpty());
  EXPECT_EQ(*tree().admit_priority(key("a"), std::nullopt, {"alice"}), 2);
  EXPECT_THAT(tree().admit_priority(key("a"), 5, {"alice"}).error().message, HasSubstr("allows them 4 at most"));
  EXPECT_THAT(tree().admit_priority(key("a"), 0, {"bob"}).error().message, HasSubstr("does not name them"));
  EXPECT_EQ(*tree().admit_priority({}, 99, {"bob"}), 10);
}

TEST_F(QueueAccess, RefusesMalformedPriorityLists) {
  set("root.queues=a root.a.capacity=100");
  for (const char* value : {"[user=a]", "[max_priority=1]", "[user=a max_priority=x]", "[user=a max_priority=1 b=c]"}) {
    EXPECT_THAT(load(std::string("root.a.acl_application_max_priority=").append(value).append(";")),
                ElementsAre(HasSubstr(value)));
  }
}

TEST_F(QueueAccess, TakesTheWorkflowPriorityOfTheNearestQueue) {
  ASSERT_THAT(load("root.queues=p root.p.capacity=1w root.p.queues=a,b root.p.a.capacity=1w root.p.b.capacity=1w "
                   "workflow-priority-mappings=ETL:root.p:3,etl:root.p.a:5,other:root:9 "
                   "workflow-priority-mappings-override.enable=true"),
              IsEmpty());
  const std::vector<std::string> etl{"team", "workflowid:etl"};
  const std::vector<std::string> other{"workflowid:other"};
  EXPECT_EQ(tree().workflow_priority(key("a"), etl), 5);
  EXPECT_EQ(tree().workflow_priority(key("b"), etl), 3);
  EXPECT_EQ(tree().workflow_priority(key("b"), other), std::nullopt);
}

}  // namespace
}  // namespace bobbin::scheduler

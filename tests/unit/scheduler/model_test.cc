#include <gtest/gtest.h>

#include "scheduler/model/calculator.h"
#include "scheduler/model/ids.h"
#include "scheduler/model/resource_types.h"

namespace bobbin {
namespace {

TEST(Ids, PrintAndParseAsHadoopWritesThem) {
  const ContainerId id{{{1700000000000, 7}, 2}, (int64_t{3} << ContainerId::kEpochShift) + 15};
  EXPECT_EQ(to_string(id), "container_e03_1700000000000_0007_02_000015");
  EXPECT_EQ(to_string(id.attempt), "appattempt_1700000000000_0007_000002");
  EXPECT_EQ(to_string(id.attempt.application), "application_1700000000000_0007");
  EXPECT_EQ(parse_container_id(to_string(id)), id);
  EXPECT_EQ(parse_attempt_id(to_string(id.attempt)), id.attempt);
  EXPECT_EQ(parse_node_id("host:8041"), (NodeId{"host", 8041}));
  for (const char* text : {"", "application_1", "application_1_2_3", "application_1_-2", "application_1_99999999999"}) {
    EXPECT_FALSE(parse_application_id(text)) << text;
  }
}

TEST(Units, ConvertExactlyOrRefuse) {
  EXPECT_EQ(convert_unit(10, "G", "Mi"), 9536);
  EXPECT_EQ(convert_unit(2, "Gi", "Mi"), 2048);
  EXPECT_EQ(convert_unit(1500, "m", ""), 1);
  EXPECT_FALSE(convert_unit(1, "GB", "Mi"));
  EXPECT_FALSE(convert_unit(int64_t{1} << 62, "Pi", "p"));
}

TEST(Calculator, MemoryOnlyGivesOneVcore) {
  EXPECT_EQ(Calculator().normalize({1500, 4}, {1024, 1}, {8192, 4}), Resource(2048, 1));
  EXPECT_TRUE(Calculator().fits({1024, 9}, {1024, 1}));
}

TEST(Calculator, DominantComparesLargestShareFirst) {
  const Calculator calculator(Calculator::Kind::kDominant, 3);
  const Resource total(1000, 10);
  EXPECT_GT(calculator.compare(total, {100, 5}, {400, 1}), 0);
  EXPECT_LT(calculator.compare(total, {100, 5}, {500, 2}), 0);
  EXPECT_EQ(calculator.compare_largest_share(total, {100, 5}, {500, 2}), 0);
  EXPECT_EQ(calculator.compare({}, {100, 5}, {500, 2}), 0);
  EXPECT_LT(calculator.compare({}, {100, 1}, {500, 2}), 0);
}

}  // namespace
}  // namespace bobbin

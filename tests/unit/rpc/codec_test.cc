#include <gmock/gmock.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <numeric>

#include "rm/proto/model.h"
#include "rm/proto/schema/client.pb.h"
#include "rm/proto/schema/master.pb.h"

namespace bobbin::proto {
namespace {

std::string bytes_of(const std::string& hex) { return boost::algorithm::unhex(hex); }

TEST(Codec, AbsentFieldsHaveTheSchemasDefaults) {
  const ResourceRequestProto::In ask;
  EXPECT_TRUE(ask.relax_locality());
  EXPECT_EQ(ask.allocation_request_id(), -1);
  EXPECT_EQ(ask.execution_type_request().execution_type(), ExecutionTypeProto::GUARANTEED);
  EXPECT_FALSE(ask.has_node_label_expression());
  EXPECT_EQ(ContainerStatusProto::In().diagnostics(), "N/A");
}

TEST(Codec, NegativeNumbersAndFloatsAreProtobufs) {
  Buffer buffer;
  const AllocateRequestProto::Out out(buffer);
  out.response_id(-2);
  out.progress(0.5F);
  EXPECT_EQ(buffer.view(), bytes_of("20feffffffffffffffff01"
                                    "2d0000003f"));
  EXPECT_EQ(AllocateRequestProto::In(buffer.view()).response_id(), -2);
  EXPECT_EQ(AllocateRequestProto::In(buffer.view()).progress(), 0.5F);
}

TEST(Codec, NestedLengthsAreAsShortAsTheyCanBe) {
  for (const auto& [size, start] : {std::pair{125, "1a7f0a7d"}, {126, "1a80010a7e"}, {20'000, "1aa49c010aa09c01"}}) {
    Buffer buffer;
    AllocateRequestProto::Out(buffer).blacklist_request().blacklist_additions(std::string(size, 'x'));
    EXPECT_EQ(buffer.view(), bytes_of(start) + std::string(size, 'x'));
  }
}

TEST(Codec, EmptyEntriesCount) {
  const std::string bytes = bytes_of(
      "0a00"
      "0a0178"
      "0a00");
  std::vector<std::string_view> hosts;
  for (const auto host : ResourceBlacklistRequestProto::In(bytes).blacklist_additions()) hosts.push_back(host);
  EXPECT_THAT(hosts, testing::ElementsAre("", "x", ""));
}

TEST(Codec, UnknownFieldsTypesAndEnumValuesCountAsAbsent) {
  const std::string bytes = bytes_of(
      "f80701"
      "0805"
      "1063"
      "210000000000000000");
  const ContainerStatusProto::In status(bytes);
  EXPECT_FALSE(status.has_container_id());
  EXPECT_FALSE(status.has_state());
  EXPECT_EQ(status.exit_status(), -1000);
}

TEST(Codec, FieldsReadTheSameInAnyOrder) {
  // An ask, a response id, progress, a tracking URL, and unknown fields with a short and a long tag.
  std::vector<std::string> fields{"0a03120178", "20ac02", "2d0000003f", "5a0175", "7801", "f80701"};
  do {
    const std::string hex = std::accumulate(fields.begin(), fields.end(), std::string());
    const std::string bytes = bytes_of(hex);
    const AllocateRequestProto::In in(bytes);
    EXPECT_EQ(std::tuple((*in.ask()).resource_name(), in.response_id(), in.progress(), in.tracking_url()),
              std::tuple("x", 300, 0.5F, "u"))
        << hex;
    EXPECT_THROW(AllocateRequestProto::In{bytes.substr(0, bytes.size() - 1)}, Malformed) << hex;
  } while (std::ranges::next_permutation(fields).found);
}

TEST(Codec, LastOfARepeatedFieldCounts) {
  for (const char* hex : {"20012002", "20012d0000003f2002", "2201782002"}) {
    EXPECT_EQ(AllocateRequestProto::In(bytes_of(hex)).response_id(), 2) << hex;
  }
}

TEST(Codec, EnumListsMayBePacked) {
  using enum NodeStateProto;
  const std::string bytes = bytes_of(
      "0802"
      "0a03036305");
  EXPECT_THAT(GetClusterNodesRequestProto::In(bytes).node_states(),
              testing::ElementsAre(NS_RUNNING, NS_UNHEALTHY, NS_LOST));
}

TEST(Codec, MalformedBytesThrow) {
  for (const char* hex : {"0a", "0a05ff", "08ffffffffffffffffffffff", "00", "0b", "0d00"}) {
    EXPECT_THROW(AllocateRequestProto::In{bytes_of(hex)}, Malformed) << hex;
  }
}

TEST(Codec, CustomResourcesAreConvertedToTheirUnit) {
  ResourceTypes theirs;
  theirs.list.push_back({"unknown", ""});
  theirs.list.push_back({"disk", "Gi"});
  ResourceTypes ours;
  ours.list.push_back({"disk", "Mi"});
  Resource sent(1024, 2);
  sent[2] = 7;
  sent[3] = 3;
  Buffer buffer;
  write(ResourceProto::Out(buffer), sent, theirs);
  Resource expected(1024, 2);
  expected[2] = 3072;
  EXPECT_EQ(read(ResourceProto::In(buffer.view()), ours), expected);
}

}  // namespace
}  // namespace bobbin::proto

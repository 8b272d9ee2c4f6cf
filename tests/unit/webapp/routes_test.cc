#include "webapp/routes.h"

#include <zlib.h>

#include <deque>
#include <set>

#include "rm/security/credentials.h"
#include "scheduler/model/text.h"
#include "tests/unit/webapp/web_fixture.h"

namespace bobbin::webapp {
namespace {

TEST(Routes, AreThoseOfTheOpenApiFile) {
  const std::string file = read_test_file("../docs/openapi.yaml");
  std::set<std::string> described;
  std::string path;
  for (const std::string_view line : split(file, '\n')) {
    if (line.starts_with("  /")) path = line.substr(2, line.size() - 3);
    for (const std::string method : {"get", "put", "post", "delete"}) {
      if (line.starts_with("    " + method + ":")) described.insert(std::string(method).append(" ").append(path));
    }
  }
  std::set<std::string> served;
  for (const Route& route : routes()) {
    std::string pattern(route.pattern);
    if (pattern.ends_with('*')) pattern.replace(pattern.size() - 1, 1, "{rest}");
    served.insert(to_lower(route.method).append(" ").append(pattern));
  }
  EXPECT_EQ(described, served);
}

TEST_F(Web, BigDocumentsComeGzipped) {
  start();
  const std::string plain = get("/ws/v1/cluster/scheduler").body;
  net::HttpResponse packed = get("/ws/v1/cluster/scheduler", {{"Accept-Encoding", "deflate, gzip"}});
  ASSERT_EQ(header_of(packed, "Content-Encoding"), "gzip");
  std::string unpacked(plain.size(), '\0');
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(packed.body.data()),
                  .avail_in = static_cast<uInt>(packed.body.size()),
                  .next_out = reinterpret_cast<Bytef*>(unpacked.data()),
                  .avail_out = static_cast<uInt>(unpacked.size())};
  ASSERT_EQ(inflateInit2(&stream, 16 + MAX_WBITS), Z_OK);
  EXPECT_EQ(inflate(&stream, Z_FINISH), Z_STREAM_END);
  inflateEnd(&stream);
  EXPECT_EQ(unpacked, plain);
}

TEST_F(Web, ReadersTakeTurnsAndEachSeesOneMoment) {
  std::deque<net::Worker::Job> jobs;
  start({.offload = [&](net::Worker::Job job) {
    jobs.push_back(std::move(job));
    return true;
  }});
  std::vector<boost::json::value> states;
  for (int reader = 0; reader < 3; ++reader) {
    web->handle({"GET", "/ws/v1/cluster/apps"}, [&](const net::HttpResponse& reply) {
      states.push_back(boost::json::parse(reply.body).at_pointer("/apps/app/0/state"));
    });
  }
  EXPECT_EQ(jobs.size(), 2U);
  ASSERT_TRUE(cluster.server().service().client().kill(cluster.server().caller("alice"), app->id(), ""));
  EXPECT_EQ(json_at("/ws/v1/cluster/apps/" + id + "/state", "/state"), "KILLED");
  for (; !jobs.empty(); jobs.pop_front()) jobs.front()()();
  EXPECT_THAT(states, testing::ElementsAre("RUNNING", "RUNNING", "KILLED"));
}

TEST_F(Web, JmxAnswersPatterns) {
  start();
  const std::string hadoop = "Hadoop:service=ResourceManager,";
  const auto count = [&](const std::string& query) { return json_at("/jmx?qry=" + query, "/beans").as_array().size(); };
  EXPECT_EQ(count(hadoop + "name=QueueMetrics,q0=root"), 1U);
  EXPECT_EQ(count(hadoop + "name=QueueMetrics,*"), 3U);
  EXPECT_EQ(count("Had*:q1=?,*"), 2U);
  EXPECT_EQ(count(hadoop + "name=Nothing"), 0U);
  EXPECT_EQ(json_at("/jmx?get=" + hadoop + "q1=a,q0=root,name=QueueMetrics::AllocatedMB", "/beans/0/AllocatedMB"),
            1024);
  EXPECT_EQ(json_at("/jmx?qry=" + hadoop + "name=ClusterMetrics", "/beans/0/NumActiveNMs"), 1);
  const auto live = json_at("/jmx?qry=" + hadoop + "name=RMNMInfo", "/beans/0/LiveNodeManagers");
  EXPECT_EQ(boost::json::parse(live.as_string()).at_pointer("/0/AvailableMemoryMB"), 7168);
  EXPECT_EQ(get("/jmx?qry=bad").status, 400);
}

TEST_F(Web, WaitsAreCountedByCause) {
  start();
  ASSERT_TRUE(cluster.submit({.nickname = "y", .queue = "a"}));
  EXPECT_THAT(get("/metrics").body,
              HasSubstr("\nbobbin_queue_waiting_applications{queue=\"root.a\",cause=\"am_limit\"} 1\n"));
  EXPECT_EQ(json_at("/ws/v1/bobbin/queues", "/queues/1/waits/am_limit"), 1);
}

TEST_F(Web, ASubmissionReachesTheNodeWhole) {
  start();
  const net::HttpResponse reply = send("POST", "/ws/v1/cluster/apps?user.name=bob", R"({
    "application-id": "application_5_0009", "queue": "b", "resource": {"memory": 2048, "vCores": 1},
    "am-container-spec": {
      "commands": {"command": "run"},
      "environment": {"entry": [{"key": "A", "value": "1"}]},
      "local-resources": {"entry": [{"key": "job.jar", "value":
        {"resource": "hdfs://nn:9000/my%20job.jar", "type": "FILE", "visibility": "PRIVATE", "size": 3}}]},
      "service-data": {"entry": [{"key": "shuffle", "value": "-_8"}]},
      "credentials": {"tokens": {"entry": [{"key": "t", "value": "AWkBcAFrAXM"}]},
                      "secrets": {"entry": [{"key": "s", "value": "aGk="}]}}}})");
  ASSERT_EQ(reply.status, 202) << reply.body;
  EXPECT_EQ(header_of(reply, "Location"), "/ws/v1/cluster/apps/application_5_0009");
  cluster.round();
  const auto launch = cluster.server().take_launch({{5, 9}, 1});
  ASSERT_TRUE(launch);
  const core::LaunchContext& context = *launch.value().context;
  EXPECT_THAT(context.commands, testing::ElementsAre("run"));
  EXPECT_EQ(context.environment, (core::TextPairs{{"A", "1"}}));
  EXPECT_EQ(context.service_data, (core::TextPairs{{"shuffle", "\xFB\xFF"}}));
  const core::LocalResource& jar = context.local_resources.at(0);
  EXPECT_EQ(std::tie(jar.scheme, jar.host, jar.port, jar.file), std::make_tuple("hdfs", "nn", 9000, "/my job.jar"));
  EXPECT_EQ(jar.visibility, core::LocalResource::Visibility::kPrivate);
  EXPECT_EQ(*security::Credentials::parse(context.credentials),
            (security::Credentials{{{"t", "i", "p", "k", "s"}}, {{"s", "hi"}}}));
}

TEST_F(Web, QueueAccessIsCheckedForAnotherUser) {
  cluster.site().yarn["yarn.acl.enable"] = "true";
  cluster.site().capacity.insert({{"root.acl_administer_queue", "admin"},
                                  {"root.acl_submit_applications", " "},
                                  {"root.a.acl_submit_applications", "alice"}});
  start();
  const std::string path = "/ws/v1/cluster/queues/a/access?user.name=";
  EXPECT_EQ(json_at(path + "admin&user=alice", "/allowed"), true);
  EXPECT_EQ(json_at(path + "admin&user=bob", "/allowed"), false);
  EXPECT_EQ(json_at(path + "admin&user=alice&queue-acl-type=ADMINISTER_QUEUE", "/allowed"), false);
  EXPECT_EQ(get(path + "bob&user=alice").status, 403);
}

}  // namespace
}  // namespace bobbin::webapp

#include "rm/service/mutation/mutation.h"
#include "tests/unit/webapp/web_fixture.h"

namespace bobbin::webapp {
namespace {

sim::Settings mutated(const sim::Settings& before, const service::Mutation& mutation) {
  const std::string prefix = "yarn.scheduler.capacity.";
  conf::Properties properties;
  for (const auto& [key, value] : before) properties.set(prefix + key, value);
  const auto result = service::apply_mutation(properties, mutation);
  if (!result) return {{"error", result.error().message}};
  sim::Settings after;
  for (const auto& [key, property] : result->all()) after[key.substr(prefix.size())] = property.value;
  return after;
}

TEST(Mutation, RemovingAQueueTakesItsSubtreeAndNothingElse) {
  const sim::Settings before{{"root.queues", "a, ab"},
                             {"root.a.queues", "x,y"},
                             {"root.a.x.capacity", "50"},
                             {"root.a.capacity", "1w"},
                             {"root.ab.capacity", "1w"}};
  EXPECT_EQ(mutated(before, {.removed = {"root.a.y", "root.a"}}),
            (sim::Settings{{"root.queues", "ab"}, {"root.ab.capacity", "1w"}}));
}

TEST(Mutation, ALeafThatBecomesAParentLosesItsOrderingPolicy) {
  EXPECT_EQ(mutated({{"root.queues", "a"}, {"root.a.ordering-policy", "fair"}, {"root.a.state", "STOPPED"}},
                    {.added = {{"root.a.x", {{"capacity", "100"}}}}, .updated = {{"root.a", {{"state", ""}}}}}),
            (sim::Settings{{"root.queues", "a"}, {"root.a.queues", "x"}, {"root.a.x.capacity", "100"}}));
}

TEST(Mutation, RefusesWhatIsNoNewQueue) {
  for (const char* path : {"root", "a", "root.a", "root..b", "root.b,c", "root.missing.b"}) {
    EXPECT_TRUE(mutated({{"root.queues", "a"}}, {.added = {{path}}}).contains("error")) << path;
  }
}

class SchedulerConf : public Web {
 protected:
  SchedulerConf() {
    cluster.site().yarn.insert({{"yarn.scheduler.configuration.store.class", "memory"},
                                {"yarn.acl.enable", "true"},
                                {"yarn.admin.acl", "admin"}});
    cluster.site().capacity.insert({{"root.acl_administer_queue", " "}, {"root.b.acl_administer_queue", "bob"}});
  }

  int put(const std::string& user, const std::string& body) {
    return send("PUT", kPath + "?user.name=" + user, body).status;
  }
  static std::string factor_of(const std::string& queue) {
    return R"({"update-queue":{"queue-name":")" + queue + R"(","params":{"user-limit-factor":2}}})";
  }
  boost::json::value version() { return json_at(kPath + "/version?user.name=admin", "/configversion/versionID"); }

  static inline const std::string kPath = "/ws/v1/cluster/scheduler-conf";
};

TEST_F(SchedulerConf, ByDefaultOnlyAdministratorsChangeIt) {
  start();
  EXPECT_EQ(put("bob", factor_of("root.b")), 403);
  EXPECT_EQ(get(kPath + "?user.name=bob").status, 403);
  EXPECT_EQ(put("admin", factor_of("root.b")), 200);
}

TEST_F(SchedulerConf, QueueAdministratorsChangeTheirOwnQueues) {
  cluster.site().yarn["yarn.scheduler.configuration.mutation.acl-policy.class"] =
      "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.conf.QueueAdminConfigurationMutationACLPolicy";
  start();
  EXPECT_EQ(put("bob", factor_of("root.b")), 200);
  EXPECT_EQ(put("bob", factor_of("root.b.later")), 200);
  for (const char* queue : {"root", "root.a", "root.bb", "root.a.b", "b"}) EXPECT_EQ(put("bob", factor_of(queue)), 403);
  EXPECT_EQ(put("bob", R"({"global-updates":{"yarn.scheduler.capacity.maximum-applications":5}})"), 403);
  EXPECT_EQ(get(kPath + "/format?user.name=bob").status, 403);
}

TEST_F(SchedulerConf, TakesWhatTheYarnCommandSendsAndRefusesOtherSpellings) {
  start();
  EXPECT_EQ(put("admin", R"({"addQueueInfo":[{"queue":"root.c","params":{"capacity":"10"}}],"removeQueueInfo":[],
    "updateQueueInfo":[{"queue":"root.b","params":{"acl_administer_queue":null,"capacity":"40"}}],
    "subClusterId":"","globalParams":{"a.b":"5"}})"),
            200);
  const std::string properties = get(kPath + "?user.name=admin").body;
  EXPECT_THAT(properties, HasSubstr(R"(root.c.capacity","value":"10")"));
  EXPECT_THAT(properties, HasSubstr(R"("a.b","value":"5")"));
  EXPECT_THAT(properties, Not(HasSubstr("root.b.acl_administer_queue")));
  EXPECT_EQ(put("admin", R"({"remove-queues":["root.c"]})"), 400);
}

TEST_F(SchedulerConf, OnlyAChangeThatIsMadeCountsAndFormatUndoesIt) {
  start();
  const auto factor = [&] {
    return json_at("/ws/v1/cluster/scheduler", "/scheduler/schedulerInfo/queues/queue/1/userLimitFactor");
  };
  EXPECT_EQ(send("POST", kPath + "/validate?user.name=admin", factor_of("root.b")).status, 200);
  const net::HttpResponse refused =
      send("PUT", kPath + "?user.name=admin", R"({"update-queue":{"queue-name":"root.b","params":{"capacity":"x"}}})");
  EXPECT_THAT(refused.body, HasSubstr("yarn.scheduler.capacity.root.b.capacity"));
  EXPECT_EQ(version(), 1);
  EXPECT_EQ(factor(), 1.0);

  EXPECT_EQ(put("admin", factor_of("root.b")), 200);
  EXPECT_EQ(version(), 2);
  EXPECT_EQ(factor(), 2.0);
  EXPECT_EQ(get(kPath + "/format?user.name=admin").status, 200);
  EXPECT_EQ(factor(), 1.0);
}

}  // namespace
}  // namespace bobbin::webapp

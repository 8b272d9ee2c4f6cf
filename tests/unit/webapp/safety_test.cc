#include <random>

#include "scheduler/model/text.h"
#include "tests/unit/webapp/web_fixture.h"
#include "webapp/routes.h"

namespace bobbin::webapp {
namespace {

class Safety : public Web {
 protected:
  int write_status(const std::string& query, net::HttpHeaders headers = {}) {
    return send("POST", "/ws/v1/cluster/apps/new-application" + query, "", std::move(headers)).status;
  }
  boost::json::value user_seen(const std::string& query, const std::string& cookie = "") {
    return json_at("/ws/v1/cluster/userinfo" + query, "/requestedUser", {{"Cookie", cookie}});
  }
};

TEST_F(Safety, TheCookieNamesItsUserUntilItExpires) {
  start();
  EXPECT_EQ(user_seen(""), "dr.who");
  const std::string set = header_of(get("/cluster?user.name=al%22ice%3B"), "Set-Cookie");
  EXPECT_THAT(set, testing::EndsWith("; Path=/; HttpOnly; SameSite=Lax"));
  const std::string cookie = set.substr(0, set.find(';'));
  EXPECT_EQ(user_seen("", "other=1; " + cookie), "al\"ice;");
  EXPECT_EQ(user_seen("?user.name=bob", cookie), "bob");

  std::string altered = cookie;
  altered.replace(altered.find("u=al"), 4, "u=ma");
  EXPECT_EQ(user_seen("", altered), "dr.who");
  cluster.server().advance(std::chrono::hours(11));
  EXPECT_EQ(user_seen("", cookie), "dr.who");
}

TEST_F(Safety, HadoopsClientsGetTheirCookieByOptions) {
  start();
  const net::HttpResponse reply = send("OPTIONS", "/ws/v1/cluster/scheduler-conf?user.name=alice");
  EXPECT_EQ(reply.status, 200);
  EXPECT_THAT(header_of(reply, "Set-Cookie"), testing::StartsWith("hadoop.auth=\"u=alice&p=alice&t=simple&e="));
  EXPECT_EQ(header_of(reply, "Access-Control-Allow-Origin"), "");
}

TEST_F(Safety, DoAsNeedsAProxyUser) {
  cluster.site().core["hadoop.proxyuser.hue.users"] = "alice";
  cluster.site().core["hadoop.proxyuser.hue.hosts"] = "127.0.0.1";
  start();
  EXPECT_EQ(user_seen("?user.name=hue&doAs=alice"), "alice");
  EXPECT_EQ(get("/ws/v1/cluster/userinfo?user.name=hue&doAs=bob").status, 403);
  EXPECT_EQ(get("/ws/v1/cluster/userinfo?user.name=bob&doAs=alice").status, 403);
}

TEST_F(Safety, OffLoopbackAWriteNamesItsUser) {
  start({.loopback = false});
  EXPECT_EQ(write_status(""), 401);
  EXPECT_EQ(write_status("?user.name=alice"), 200);
  EXPECT_EQ(get("/ws/v1/cluster/apps").status, 200);
}

TEST_F(Safety, ASettingAllowsAnonymousWrites) {
  cluster.site().yarn["bobbin.webapp.anonymous-writes"] = "true";
  start({.loopback = false});
  EXPECT_EQ(write_status(""), 200);
}

TEST_F(Safety, AnonymousReadingCanBeForbiddenButForProbes) {
  cluster.site().core["hadoop.http.authentication.simple.anonymous.allowed"] = "false";
  start();
  EXPECT_EQ(get("/ws/v1/cluster/apps").status, 401);
  EXPECT_EQ(get("/ws/v1/cluster/apps?user.name=alice").status, 200);
  EXPECT_EQ(get("/health").status, 200);
}

TEST_F(Safety, AnotherSitesPageCannotWrite) {
  start();
  const auto from = [&](const char* origin, const char* host) {
    return write_status("?user.name=alice", {{"Origin", origin}, {"Host", host}});
  };
  EXPECT_EQ(from("http://localhost:8088", "localhost:8088"), 200);
  EXPECT_EQ(from("http://127.0.0.1:8088", "127.0.0.1:8088"), 200);
  EXPECT_EQ(from("http://other.example", "localhost:8088"), 403);
  EXPECT_EQ(from("http://localhost:8042", "localhost:8088"), 403);
  EXPECT_EQ(from("null", "localhost:8088"), 403);
  EXPECT_EQ(from("http://rebound.example:8088", "rebound.example:8088"), 403);
  EXPECT_EQ(write_status("", {{"Sec-Fetch-Site", "cross-site"}}), 403);
  EXPECT_EQ(get("/ws/v1/cluster/scheduler-conf/format", {{"User-Agent", "Mozilla/5.0"}}).status, 403);
  EXPECT_EQ(send("HEAD", "/ws/v1/cluster/scheduler-conf/format").status, 405);
}

TEST_F(Safety, NamesStayText) {
  start({}, {.nickname = "x", .name = "<b>\"\r\n\xFF", .user = "e\"ve\\", .queue = "a"});
  EXPECT_EQ(json_at("/ws/v1/cluster/apps", "/apps/app/0/name"), "<b>\"\r\n\xEF\xBF\xBD");
  EXPECT_THAT(get("/ws/v1/cluster/apps", {{"Accept", "application/xml"}}).body, HasSubstr("<name>&lt;b&gt;\"&#13;"));
  EXPECT_THAT(get("/metrics").body, HasSubstr(R"(user="e\"ve\\",partition="",resource="memory-mb"} 1024)"));
  EXPECT_THAT(header_of(get("/cluster"), "Content-Security-Policy"), HasSubstr("script-src 'self';"));
}

TEST_F(Safety, ConfHidesSecrets) {
  cluster.site().core["fs.s3a.secret.key"] = "hunter2";
  cluster.site().core["my.home"] = "${env.HOME}";
  start();
  for (const char* target : {"/conf", "/conf?name=fs.s3a.secret.key"}) {
    EXPECT_THAT(get(target).body, HasSubstr("<name>fs.s3a.secret.key</name><value>&lt;redacted&gt;</value>"));
    EXPECT_THAT(get(target, {{"Accept", "application/json"}}).body, Not(HasSubstr("hunter2")));
  }
  EXPECT_EQ(json_at("/conf?name=my.home", "/property/value", {{"Accept", "application/json"}}), "${env.HOME}");
}

TEST_F(Safety, StrangersDoNotSeeWhatTheAclHides) {
  cluster.site().yarn.insert({{"yarn.acl.enable", "true"}, {"yarn.admin.acl", "admin"}});
  cluster.site().capacity["root.acl_administer_queue"] = " ";
  start();
  for (const std::string& path :
       {"/ws/v1/cluster/apps/" + id, "/ws/v1/cluster/apps/" + id + "/appattempts", std::string("/ws/v1/bobbin/apps")}) {
    EXPECT_THAT(get(path + "?user.name=alice").body, HasSubstr("containerlogs"));
    EXPECT_THAT(get(path + "?user.name=bob").body, Not(HasSubstr("containerlogs")));
  }
}

TEST_F(Safety, MistakesGetTheirOwnStatus) {
  start();
  const std::string state = "/ws/v1/cluster/apps/" + id + "/state";
  EXPECT_EQ(get("/ws/v1/cluster/nothing").status, 404);
  EXPECT_EQ(get("/ws/v1/cluster/apps?user=%zz").status, 400);
  EXPECT_EQ(header_of(send("DELETE", state), "Allow"), "GET, PUT");
  EXPECT_EQ(get(state, {{"Accept", "text/csv"}}).status, 406);
  EXPECT_EQ(send("PUT", state, std::string((4 << 20) + 1, ' ')).status, 413);
  EXPECT_EQ(send("PUT", state, R"({"state":"KILLED"})", {{"Content-Type", "text/plain"}}).status, 415);
  EXPECT_THAT(send("PUT", state, "{}").body, HasSubstr("'appstate' lacks 'state'"));
}

/// Random but plausible requests to every route.
class Muddler {
 public:
  explicit Muddler(std::vector<std::string> words) : words_(std::move(words)) {}

  net::HttpRequest request(const Route& route) {
    std::string target;
    for (const std::string& part : split_list(route.pattern, "/")) {
      target.append("/").append(part.starts_with('{') || part == "*" ? pick(words_) : part);
    }
    target.append("/?").append(pick(kNames)).append("=").append(pick(words_));
    return {std::string(route.method), target, {}, route.body.empty() ? "" : object(0)};
  }

 private:
  static inline const std::vector<std::string> kNames = split_list(
      "state states queue user limit labels qry get name priority type expiryTime resource memory vCores entry key "
      "value application-id am-container-spec local-resources credentials tokens nodeLabelInfo nodeToLabels nodeId "
      "add-queue update-queue remove-queue queue-name params global-updates overCommitTimeout startedTimeEnd doAs",
      " ");

  const std::string& pick(const std::vector<std::string>& from) { return from[random_() % from.size()]; }

  std::string object(int depth) {
    std::vector<std::string> fields(random_() % 12);
    for (std::string& field : fields) {
      field.append("\"").append(pick(kNames)).append("\":");
      field += depth < 2 && random_() % 3 == 0 ? object(depth + 1) : '"' + pick(words_) + '"';
    }
    return "{" + join(fields, ",") + "}";
  }

  std::vector<std::string> words_;
  std::mt19937 random_{7};
};

TEST_F(Safety, NoMistakeIsAServerError) {
  cluster.site().yarn["yarn.scheduler.configuration.store.class"] = "memory";
  cluster.site().yarn["yarn.node-labels.enabled"] = "true";
  start();
  const AttemptId attempt{app->id(), 1};
  Muddler muddler({id, id, to_string(attempt), to_string(ContainerId{attempt, 1}), to_string(cluster.nodes()[0].id()),
                   "application_1_2", "root.a", "root.c", "b", "", "-1", "0", "9223372036854775807", "%00", "%FF",
                   "*:*", "LIFETIME", "RUNNING", "."});
  for (int round = 0; round < 25; ++round) {
    for (const Route& route : routes()) {
      const net::HttpRequest request = muddler.request(route);
      ASSERT_LT(ask_web(*web, request).status, 500) << request.target << " " << request.body;
    }
  }
  cluster.server().audit();
}

}  // namespace
}  // namespace bobbin::webapp

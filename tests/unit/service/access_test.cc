#include "rm/service/access/network.h"
#include "tests/unit/service/rig.h"

namespace bobbin::service {
namespace {

class AccessTest : public Rig {
 protected:
  AccessTest() {
    site.yarn["yarn.acl.enable"] = "true";
    site.yarn["yarn.admin.acl"] = "boss";
    site.capacity["root.acl_administer_queue"] = "keeper";
  }
  std::optional<ErrorCode> impersonate(const std::string& real_user, const std::string& user,
                                       const std::string& address) {
    return refusal(
        sim::answer_of<Result<Caller>>([&](const auto& done) { service->identify({user, real_user, address}, done); }));
  }
};

TEST_F(AccessTest, ViewingAndModifyingFollowTheirOwnLists) {
  system_groups["vera"] = {"watchers"};
  start();
  core::Submission submission = job();
  submission.unmanaged = true;
  submission.view_acl = " watchers";
  submission.modify_acl = "max";
  ASSERT_TRUE(submit(submission));
  const AttemptId attempt{submission.id, 1};

  for (const auto& [user, views, modifies] : {std::tuple{"alice", true, true},
                                              {"boss", true, true},
                                              {"root", true, true},
                                              {"keeper", true, true},
                                              {"vera", true, false},
                                              {"max", false, true},
                                              {"eve", false, false}}) {
    SCOPED_TRACE(user);
    EXPECT_EQ(report(submission.id, user).viewable, views);
    EXPECT_EQ(report(submission.id, user).master_token.has_value(), std::string_view(user) == "alice");
    EXPECT_EQ(bool(service->reports().containers(as(user), attempt)), views);
    EXPECT_EQ(service->reports().queue(as(user), {"root", true})->applications.size(), views ? 1U : 0U);
    EXPECT_EQ(bool(service->client().set_priority(as(user), submission.id, 0)), modifies);
  }
  EXPECT_EQ(refusal(service->client().kill(as("vera"), submission.id, "")), ErrorCode::kAccessDenied);
  EXPECT_EQ(refusal(service->client().fail_attempt(as("vera"), attempt)), ErrorCode::kAccessDenied);
  EXPECT_EQ(refusal(service->client().signal(as("vera"), {attempt, 1}, {})), ErrorCode::kAccessDenied);
}

TEST_F(AccessTest, EveryAdminCallNeedsAnAdministratorEvenWithAclsOff) {
  site.yarn["yarn.acl.enable"] = "false";
  start();
  const Caller eve = as("eve");
  AdminService admin = service->admin();
  const std::vector<std::optional<ErrorCode>> outcomes{
      refusal(refresh(Refresh::kQueues, "eve")),
      refusal(sim::answer_of<Result<void>>([&](const auto& done) { admin.refresh_nodes(eve, {}, {}, done); })),
      refusal(sim::answer_of<Result<std::vector<std::string>>>(
          [&](const auto& done) { admin.groups_of(eve, "eve", done); })),
      refusal(admin.decommissioning_nodes(eve)),
      refusal(admin.resize_nodes(eve, {})),
      refusal(admin.add_labels(eve, {})),
      refusal(admin.remove_labels(eve, {})),
      refusal(admin.replace_labels(eve, {}, false))};
  EXPECT_THAT(outcomes, testing::Each(ErrorCode::kAccessDenied));

  site.yarn["yarn.admin.acl"] = "eve";
  ASSERT_TRUE(refresh(Refresh::kQueues, "boss"));
  EXPECT_FALSE(service->is_admin(eve));
  ASSERT_TRUE(refresh(Refresh::kAdminAcls, "boss"));
  EXPECT_TRUE(service->is_admin(eve));
  EXPECT_FALSE(service->is_admin(as("boss")));
}

TEST_F(AccessTest, AProxyUserActsOnlyForSomeUsersAndFromSomeHosts) {
  site.core["hadoop.proxyuser.hue.groups"] = "staff";
  site.core["hadoop.proxyuser.hue.hosts"] = "10.1.0.0/16,gateway,unknown";
  system_groups["alice"] = {"staff"};
  locations["gateway"] = {"10.9.9.9"};
  start();
  EXPECT_EQ(impersonate("hue", "alice", "10.1.2.3"), std::nullopt);
  EXPECT_EQ(impersonate("hue/host@REALM", "alice", "10.9.9.9"), std::nullopt);
  EXPECT_EQ(impersonate("hue", "alice", "10.2.0.1"), ErrorCode::kImpersonationDenied);
  EXPECT_EQ(impersonate("hue", "alice", ""), ErrorCode::kImpersonationDenied);
  EXPECT_EQ(impersonate("hue", "bob", "10.1.2.3"), ErrorCode::kImpersonationDenied);
  EXPECT_EQ(impersonate("livy", "alice", "10.1.2.3"), ErrorCode::kImpersonationDenied);
  EXPECT_EQ(impersonate("@REALM", "alice", "10.1.2.3"), ErrorCode::kImpersonationDenied);

  site.core["hadoop.proxyuser.livy.users"] = site.core["hadoop.proxyuser.livy.hosts"] = "*";
  ASSERT_TRUE(refresh(Refresh::kProxyUsers));
  EXPECT_EQ(impersonate("livy", "alice", "10.1.2.3"), std::nullopt);
}

TEST(Network, MatchesBothFamiliesAndRefusesWhatIsMalformed) {
  EXPECT_TRUE(network_contains("192.168.0.0/23", "::ffff:192.168.1.7"));
  EXPECT_FALSE(network_contains("192.168.0.0/24", "192.168.1.7"));
  EXPECT_TRUE(network_contains("fd00::/8", "fd12::1"));
  EXPECT_FALSE(network_contains("0.0.0.0/0", "fd12::1"));
  for (const char* text : {"", "host", "10.0.0.0/33", "10.0.0.0/", "10.0.0.0/8x"})
    EXPECT_FALSE(is_network(text)) << text;
}

TEST_F(AccessTest, GroupsAreLookedUpOnceUntilTheyExpireOrAreRefreshed) {
  system_groups["alice"] = {"staff"};
  start();
  holding = true;
  int answers = 0;
  for (int call = 0; call < 3; ++call) service->identify({"alice"}, [&](const Result<Caller>&) { ++answers; });
  ASSERT_THAT(held, SizeIs(1));
  holding = false;
  held[0]();
  EXPECT_EQ(answers, 3);

  system_groups["alice"] = {"leads"};
  EXPECT_THAT(as("alice").groups, ElementsAre("staff"));
  advance(minutes(5));
  EXPECT_THAT(as("alice").groups, ElementsAre("leads"));
  system_groups["alice"] = {"alumni"};
  ASSERT_TRUE(refresh(Refresh::kGroups));
  EXPECT_THAT(as("alice").groups, ElementsAre("alumni"));
}

TEST_F(AccessTest, OnlyListedUsersMayHaveAnApplicationPlacedForAnother) {
  site.yarn["yarn.resourcemanager.application-tag-based-placement.enable"] = "true";
  site.yarn["yarn.resourcemanager.application-tag-based-placement.username.whitelist"] = "hive";
  site.capacity = {{"root.queues", "default,sales"},
                   {"root.default.capacity", "50"},
                   {"root.sales.capacity", "50"},
                   {"queue-mappings", "g:sales:sales"}};
  system_groups["sam"] = {"sales"};
  start();
  for (const auto& [user, queue] : {std::pair{"hive", "root.sales"}, {"eve", "root.default"}}) {
    core::Submission submission = job();
    submission.tags = {"userid=sam"};
    ASSERT_TRUE(submit(submission, user));
    EXPECT_EQ(report(submission.id).queue, queue);
  }
}

}  // namespace
}  // namespace bobbin::service

#include "conf/catalogue/catalogue.h"
#include "conf/site/secrets.h"
#include "scheduler/model/text.h"
#include "tests/unit/conf/support.h"

namespace bobbin::conf {
namespace {

Pairs::value_type dominant_calculator() {
  return {"yarn.scheduler.capacity.resource-calculator",
          "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"};
}

ServerSpec server_of(const Pairs& properties, const Pairs& files = {}) {
  return must_load(site_of(properties, files)).server;
}

TEST(Addresses, OnlyAChosenHostLeavesLoopback) {
  const AddressesSpec some = server_of({{"yarn.resourcemanager.address", " rm1:9032 "},
                                        {"yarn.resourcemanager.admin.address", "[::1]"},
                                        {"yarn.resourcemanager.webapp.address", "${yarn.resourcemanager.hostname}:80"}})
                                 .addresses;
  EXPECT_EQ(some.client, (Address{"rm1", 9032, "rm1", true}));
  EXPECT_EQ(some.admin, (Address{"::1", 8033, "::1", true}));
  EXPECT_EQ(some.web, (Address{"localhost", 80, "127.0.0.1", false}));
  EXPECT_EQ(some.tracker, (Address{"localhost", 8031, "127.0.0.1", false}));

  const AddressesSpec all =
      server_of({{"yarn.resourcemanager.hostname", "rm1"}, {"yarn.resourcemanager.bind-host", "0.0.0.0"}}).addresses;
  EXPECT_EQ(all.scheduler, (Address{"rm1", 8030, "0.0.0.0", true}));
}

TEST(Site, BadValuesAreErrorsAtTheirKey) {
  const Pairs cases{{"yarn.resourcemanager.address", "rm1:99999"},
                    {"yarn.resourcemanager.address", ":8032"},
                    {"yarn.resourcemanager.hostname", "rm1:8032"},
                    {"yarn.nm.liveness-monitor.expiry-interval-ms", "500"},
                    {"yarn.am.liveness-monitor.expiry-interval-ms", "0"},
                    {"yarn.resourcemanager.nm-tokens.master-key-rolling-interval-secs", "1800"},
                    {"yarn.scheduler.minimum-allocation-mb", "0"},
                    {"yarn.scheduler.minimum-allocation-mb", "9000"},
                    {"yarn.scheduler.maximum-allocation-vcores", "4.5"},
                    {"yarn.resource-types", "vcores"},
                    {"yarn.resource-types", "a,a"},
                    {"yarn.resource-types", "3d"},
                    {"yarn.resource-types", "a,b,c,d,e,f,g"},
                    {"yarn.scheduler.configuration.store.class", "zk"},
                    {"hadoop.security.group.mapping", "org.apache.hadoop.security.LdapGroupsMapping"},
                    {"hadoop.user.group.static.mapping.overrides", "alice=a bob=b"},
                    {"net.topology.node.switch.mapping.impl", "com.example.Racks"}};
  for (const auto& [key, value] : cases) {
    EXPECT_THAT(findings(site_of({{key, value}, dominant_calculator()})),
                ElementsAre(StartsWith(std::string("yarn-site.xml:2: error: ") + key)));
  }
}

TEST(Site, ResourceTypesHaveUnitsAndBounds) {
  const ResourceSpec spec =
      server_of({{"yarn.scheduler.maximum-allocation-mb", "2048"}, dominant_calculator()},
                {{"resource-types.xml", xml_of({{"yarn.resource-types", "yarn.io/gpu, disk"},
                                                {"yarn.resource-types.disk.units", "Gi"},
                                                {"yarn.resource-types.disk.minimum-allocation", "2"},
                                                {"yarn.resource-types.yarn.io/gpu.maximum-allocation", "4"},
                                                {"yarn.resource-types.memory-mb.maximum-allocation", "4096"}})}})
          .resources;
  EXPECT_EQ(spec.types.list.back(), (ResourceType{"disk", "Gi"}));
  EXPECT_THAT(spec.minimum_allocation.amounts, ElementsAre(1024, 1, 0, 2, 0, 0, 0, 0));
  EXPECT_THAT(spec.maximum_allocation.amounts, ElementsAre(4096, 4, 4, kMaxAmount, 0, 0, 0, 0));
}

TEST(Site, GroupsAndProxyUsers) {
  const ServerSpec spec = server_of({{"hadoop.user.group.static.mapping.overrides", "\n alice=b, a,b;\n bob=;\n"},
                                     {"hadoop.proxyuser.svc.livy.groups", "a, b"},
                                     {"hadoop.proxyuser.svc.livy.hosts", "*"},
                                     {"yarn.resourcemanager.proxyuser.svc.livy.hosts", "10.0.0.0/8"}});
  EXPECT_EQ(spec.groups.static_mapping, (ByName<std::vector<std::string>>{{"alice", {"b", "a"}}, {"bob", {}}}));
  EXPECT_EQ(spec.access.proxy_users.at("svc.livy").may_act_for.text(), " a,b");
  EXPECT_THAT(spec.access.proxy_users.at("svc.livy").hosts, ElementsAre("10.0.0.0/8"));
}

TEST(Site, MonitorPoliciesCountOnlyWhileMonitorsAreOn) {
  const auto with_policy = [](const char* enabled, const char* policy) {
    return site_of({{"yarn.resourcemanager.scheduler.monitor.enable", enabled},
                    {"yarn.resourcemanager.scheduler.monitor.policies", policy},
                    {"yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill", "1"},
                    {"yarn.scheduler.capacity.queue.auto.refresh.monitoring-interval", "250"}});
  };
  const char* refresh =
      "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.QueueConfigurationAutoRefreshPolicy";
  EXPECT_EQ(must_load(with_policy("true", refresh)).server.auto_refresh_interval, Duration(250));
  EXPECT_EQ(must_load(with_policy("false", refresh)).server.auto_refresh_interval, std::nullopt);
  EXPECT_THAT(findings(with_policy("false", "com.example.Policy")), IsEmpty());
  EXPECT_THAT(findings(with_policy("true", "com.example.Policy")), ElementsAre(HasSubstr("no monitor policy")));
}

TEST(NodeFiles, HostListsArePlainOrXml) {
  const HostLists lists =
      server_of(
          {{"yarn.resourcemanager.nodes.include-path", "in"}, {"yarn.resourcemanager.nodes.exclude-path", "out.xml"}},
          {{"in", "\xEF\xBB\xBFn1 n2\t10.0.0.3 # n4\r\n#n5\r\n"},
           {"out.xml",
            "<hosts><host><name>n2, n6</name><timeout>60</timeout></host><host><name>n7</name></host></hosts>"}})
          .nodes.hosts;
  EXPECT_TRUE(lists.admits("n1", ""));
  EXPECT_TRUE(lists.admits("n3", "10.0.0.3"));
  EXPECT_FALSE(lists.admits("n2", ""));
  EXPECT_FALSE(lists.admits("n4", ""));
  EXPECT_EQ(lists.excluded.at("n6"), std::chrono::minutes(1));
  EXPECT_EQ(lists.excluded.at("n7"), std::nullopt);
  EXPECT_FALSE(lists.unreadable);
}

TEST(NodeFiles, AMissingHostListLoadsButIsMarked) {
  const Configuration configuration = must_load(site_of({{"yarn.resourcemanager.nodes.exclude-path", "out"}}));
  EXPECT_THAT(configuration.server.nodes.hosts.unreadable.value_or(""), HasSubstr("'out'"));
  EXPECT_EQ(configuration.warnings.size(), 1);
}

TEST(NodeFiles, RackTableAndResourceOverrides) {
  const Configuration configuration = must_load(site_of(
      {{"net.topology.node.switch.mapping.impl", "org.apache.hadoop.net.TableMapping"},
       {"net.topology.table.file.name", "racks"}},
      {{"racks", "# racks\r\n n1\t/a \r\nn2,/b\r\n"},
       {"dynamic-resources.xml",
        xml_of({{"yarn.resource.dynamic.nodes", "n1:45454"}, {"yarn.resource.dynamic.n1:45454.memory", "2048"}})}}));
  EXPECT_EQ(configuration.server.topology.table, (ByName<std::string>{{"n1", "/a"}}));
  EXPECT_EQ(configuration.server.nodes.resource_overrides.at("n1:45454"), Resource(2048, 8));
  EXPECT_THAT(lines_of(configuration.warnings), ElementsAre(StartsWith("racks:3: warning")));
}

TEST(Secrets, AreKnownByNameOrByTheSitesPatterns) {
  const char* key = "hadoop.security.sensitive-config-keys";
  EXPECT_TRUE(is_secret({}, "fs.s3a.bucket.x.secret.key"));
  EXPECT_FALSE(is_secret({}, "team.pin"));
  const ServerSpec spec = server_of({{key, "\\.pin$"}});
  EXPECT_TRUE(is_secret(spec, "team.pin"));
  EXPECT_TRUE(is_secret(spec, "db.password"));
  EXPECT_FALSE(is_secret(spec, "team.pinned"));
  EXPECT_TRUE(is_secret(server_of({{key, "pin\\d"}}), "team.pin1"));
}

TEST(Catalogue, EachAbsentFeatureIsNamedWhenOnAndSilentWhenOff) {
  for (const AbsentFeature& absent : absent_features()) {
    const auto with_value = [&absent](std::string_view value) {
      Pairs properties{{std::string(absent.key), std::string(value)}};
      if (!absent.needs.empty()) properties.emplace_back(absent.needs, "true");
      return findings(site_of(properties));
    };
    const bool refused = absent.verdict == AbsentFeature::Verdict::kRefuse;
    EXPECT_THAT(with_value("true"), ElementsAre(AllOf(HasSubstr(refused ? ": error: " : ": warning: "),
                                                      HasSubstr(absent.key), HasSubstr(absent.feature))));
    for (const std::string_view off : split(absent.off, '|')) EXPECT_THAT(with_value(off), IsEmpty());
  }
}

TEST(Catalogue, AcceptsWhatNeedsNoActionAndWarnsOfUnknownKeys) {
  EXPECT_THAT(findings(site_of({{"yarn.resourcemanager.client.thread-count", "200"},
                                {"yarn.resourcemanager.keytab", "/etc/rm.keytab"},
                                {"yarn.nodemanager.aux-services", "mapreduce_shuffle"},
                                {"yarn.system-metrics-publisher.enabled", "true"},
                                {"hadoop.rpc.protection", "privacy,authentication"},
                                {"yarn.resourcemanager.hostnam", "rm1"}})),
              ElementsAre(StartsWith("yarn-site.xml:7: warning: yarn.resourcemanager.hostnam: this key is unknown")));
}

}  // namespace
}  // namespace bobbin::conf

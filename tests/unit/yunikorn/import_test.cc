#include "conf/yunikorn/import.h"

#include <gmock/gmock.h>

#include "rm/sim/cluster/cluster.h"
#include "scheduler/placement/spec_check.h"

namespace bobbin::yunikorn {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Import imported(const std::string& yaml) { return import_queues(yaml, "q.yaml", scheduler::check_spec); }

std::string messages(const std::string& yaml) {
  std::string lines;
  for (const Problem& problem : imported(yaml).problems) lines.append(to_string(problem)) += '\n';
  return lines;
}

/// A file whose one partition has these fields, in flow style.
std::string partition(const std::string& fields) { return "partitions: [{name: default, " + fields + "}]"; }
/// The same for the fields of its root, which admits everyone.
std::string root(const std::string& fields) {
  return partition("queues: [{name: root, submitacl: '*', " + fields + "}]");
}

std::string setting(const std::string& yaml, const std::string& key) {
  const std::string xml = imported(yaml).xml;
  if (xml.empty()) return messages(yaml);
  const std::size_t name = xml.find("<name>yarn.scheduler.capacity." + key + "</name>");
  if (name == std::string::npos) return "unset";
  const std::size_t start = xml.find("<value>", name) + 7;
  return xml.substr(start, xml.find("</value>", start) - start);
}

std::string sample() { return *conf::Files().read_text(BOBBIN_TESTS_DIR "/unit/yunikorn/queues.yaml"); }

class Served : public testing::Test {
 protected:
  void serve(const std::string& yaml, const Resource& node = {65536, 64}) {
    cluster.site().capacity_file = imported(yaml).xml;
    ASSERT_TRUE(cluster.start()) << messages(yaml);
    cluster.add_node("n1", node).join();
  }

  /// Null if it is refused.
  sim::Application* submit(const std::string& user, const std::string& queue) {
    const auto submitted = cluster.submit({.nickname = "job", .user = user, .queue = queue});
    cluster.settle();
    return submitted && (*submitted)->report().state != core::AppState::kFailed ? *submitted : nullptr;
  }

  std::string queue_of(const std::string& user, const std::string& queue) {
    const sim::Application* application = submit(user, queue);
    return application != nullptr ? application->report().queue : "refused";
  }

  /// How many containers a new application gets, its master included, if it asks for a hundred.
  std::size_t fill(const std::string& user, const std::string& queue) {
    sim::Application* application = submit(user, queue);
    if (application == nullptr || !application->running() || !application->ask({.count = 100})) return 0;
    cluster.settle();
    return application->containers().size();
  }

  sim::Cluster cluster;
};

TEST_F(Served, AUsersVcoresAreLimitedAcrossQueues) {
  serve(sample());
  EXPECT_EQ(fill("user1", "root.sandbox.mine"), 2);
  for (const char* queue : {"advertisement", "root.search", "root.sandbox.other"}) {
    const sim::Application* application = submit("user1", queue);
    ASSERT_NE(application, nullptr) << queue;
    EXPECT_TRUE(application->containers().empty()) << queue;
  }
  // Others stop at the queue's maximum, where 8G is 7,629 MB.
  EXPECT_EQ(fill("ann", "advertisement"), 7);
  EXPECT_EQ(fill("ann", "root.sandbox.anns"), 8);
}

TEST_F(Served, AUserRunsOneApplicationAtATime) {
  serve(sample());
  std::vector<sim::Application*> applications;
  for (const char* queue : {"root.sandbox.a", "search", "root.sandbox.b"}) {
    applications.push_back(submit("sandbox", queue));
    ASSERT_NE(applications.back(), nullptr) << queue;
  }
  for (int left = 3; left > 0; --left) {
    ASSERT_EQ(std::ranges::count_if(applications, &sim::Application::running), 1);
    const auto running = std::ranges::find_if(applications, &sim::Application::running);
    ASSERT_TRUE((*running)->finish(core::FinalStatus::kSucceeded));
    applications.erase(running);
    cluster.settle();
  }
}

TEST_F(Served, AclsDenyByDefault) {
  cluster.site().yarn["yarn.acl.enable"] = "true";
  serve(sample());
  EXPECT_EQ(queue_of("user1", "root.sandbox.a"), "root.sandbox.a");
  EXPECT_EQ(queue_of("ann", "root.sandbox.a"), "refused");
  EXPECT_EQ(queue_of("user1", "search"), "refused");
  EXPECT_THAT(messages(sample()), AllOf(HasSubstr("yarn.acl.enable=true"), HasSubstr("admits anyone to root.search")));
}

TEST_F(Served, HadoopsDefaultsAddNoLimit) {
  serve(root("queues: [{name: small, resources: {guaranteed: {memory: 1Gi}}}, {name: other}]"), {16384, 16});
  for (int count = 0; count < 8; ++count) EXPECT_TRUE(submit("ann", "small")->running());
  EXPECT_EQ(fill("ann", "small"), 8);
}

TEST_F(Served, RulesPlaceAndCreate) {
  cluster.site().groups = {{"dev.one", "devs"}, {"bob", "ops"}};
  serve(R"(
partitions:
  - name: default
    placementrules:
      - name: provided
      - {name: fixed, value: Batch, filter: {users: [cron, etl]}}
      - name: user
        create: true
        parent: {name: fixed, value: root.people, filter: {groups: [devs]}}
    queues:
      - name: default
      - name: batch
      - name: people
        parent: true
        childtemplate: {resources: {max: {vcore: 3}}}
)");
  EXPECT_EQ(queue_of("bob", "batch"), "root.batch");
  EXPECT_EQ(queue_of("etl", "default"), "root.batch");
  EXPECT_EQ(queue_of("bob", "root.people.made"), "root.default");
  EXPECT_EQ(fill("dev.one", "nowhere"), 3);
  EXPECT_EQ(queue_of("dev.one", "default"), "root.people.dev_dot_one");
}

TEST_F(Served, TemplatesAreInheritedWholeOrNotAtAll) {
  serve(partition(R"(placementrules: [{name: tag, value: namespace, create: true}], queues: [{name: root,
    childtemplate: {resources: {max: {vcore: 2}}},
    queues: [{name: heir, parent: true}, {name: own, parent: true, childtemplate: {maxapplications: 1}}]}])"));
  for (const char* queue : {"new", "root.heir.a", "root.made.a"}) EXPECT_EQ(fill("ann", queue), 2) << queue;
  EXPECT_EQ(fill("ann", "root.own.a"), 58);
}

TEST_F(Served, TheChartsDefaultHasOnlyARoot) {
  serve(partition("placementrules: [{name: tag, value: namespace, create: true}], queues: [{name: root}]"));
  EXPECT_EQ(queue_of("ann", "team"), "root.team");
}

TEST(Import, ReadsYuniKornsUnits) {
  const auto maximum = [](const std::string& amounts) {
    return setting(root("queues: [{name: a, resources: {max: {" + amounts + "}}}]"), "root.a.maximum-capacity");
  };
  EXPECT_EQ(maximum("memory: 10G, vcore: 2"), "[memory=9536,vcores=2]");
  EXPECT_EQ(maximum("memory: 10 Gi, vcore: 2500m"), "[memory=10240,vcores=2]");
  EXPECT_EQ(maximum("nvidia.com/gpu: 1k"), "[memory=100%,vcores=100%,nvidia.com/gpu=1000]");
  for (const std::string bad : {"1.5G", "10GB", "10g", "10K", "-1", "500m", "9Ei", "''"}) {
    EXPECT_THAT(maximum("memory: " + bad), HasSubstr("q.yaml:1: error: 'memory' is")) << bad;
  }
}

TEST(Import, TranslatesTheSettingsOfQueues) {
  const std::string yaml = root(R"(properties: {application.sort.policy: fair}, queues: [
    {name: Dev, adminacl: ' ops', maxapplications: 4, properties: {priority.offset: '5', preemption.policy: disabled},
     resources: {max: {gpu: 0, vcore: 8}}, limits: [{users: [a.b], groups: [ops], maxapplications: 2}],
     queues: [{name: x, resources: {guaranteed: {vcore: 2}}}, {name: y, resources: {guaranteed: {vcore: 3}}}]}])");
  const std::pair<const char*, const char*> expected[] = {{"root.dev.capacity", "[memory=1w,vcores=5,gpu=1w]"},
                                                          {"root.dev.acl_administer_queue", " ops"},
                                                          {"root.dev.max-parallel-apps", "4"},
                                                          {"root.dev.priority", "5"},
                                                          {"root.ordering-policy", "priority-utilization"},
                                                          {"root.dev.disable_preemption", "true"},
                                                          {"root.dev.x.ordering-policy", "fair"},
                                                          {"root.dev.user-quota.*.maximum-resources", "[gpu=0]"},
                                                          {"root.dev.user-quota.a.b.maximum-resources", "[gpu=0]"},
                                                          {"root.dev.group-quota.ops.maximum-applications", "2"},
                                                          {"node-order", "spread"}};
  for (const auto& [key, value] : expected) EXPECT_EQ(setting(yaml, key), value) << key;
  EXPECT_THAT(messages(yaml), AllOf(HasSubstr("yarn.resource-types=gpu"), Not(HasSubstr("in the result"))));
  EXPECT_EQ(setting(sample(), "node-order"), "pack");
}

TEST(Import, FindsTheQueuesInWrappersAndKeepsTheirLines) {
  const std::string queues = "|\n    partitions:\n      - queues:\n          - {name: a, colour: red}\n";
  for (const char* wrapper : {"yunikornDefaults:\n  queues.yaml: ", "#\nconfiguration: ", "data:\n  queues.yaml: "}) {
    EXPECT_EQ(setting(wrapper + queues, "root.queues"), "a");
    EXPECT_THAT(messages(wrapper + queues), HasSubstr("q.yaml:5: warning: the field 'colour'"));
  }
  const std::string other = "'" + partition("queues: [{name: b}]") + "'\n";
  EXPECT_EQ(setting("data:\n  queues.yaml: " + queues + "  service.policyGroup: g\n  g.yaml: " + other, "root.queues"),
            "b");
  EXPECT_EQ(setting("data:\n  queues.yaml: " + queues +
                        "---\nmetadata: {name: yunikorn-configs}\ndata:\n  queues.yaml: " + other,
                    "root.queues"),
            "b");
  EXPECT_EQ(setting(root("queues: [&a {name: a, maxapplications: 3}, {<<: *a, name: b}]"), "root.b.max-parallel-apps"),
            "3");
}

TEST(Import, NamesWhatHasNoEquivalent) {
  const auto rule = [](const std::string& fields) {
    return partition("queues: [{name: a}], placementrules: [{" + fields + "}]");
  };
  const std::pair<std::string, const char*> cases[] = {
      {"partitions: [{name: gpu}, {name: default, queues: [{name: a}]}]", "the partition 'gpu' is left out"},
      {root("properties: {preemption.delay: 10s}"), "'preemption.delay'"},
      {root("limits: [{users: [a], maxresources: {vcores: 2}}]"), "'vcores' is left out"},
      {root("limits: [{users: [a], maxresources: {memory: 1000}}]"), "comes to 0 MB"},
      {root("limits: [{groups: [ops, dev], maxapplications: 2}]"), "both 'ops' and 'dev'"},
      {root("queues: [{name: a, resources: {guaranteed: {vcore: 1}}}, {name: b}]"), "'b', runs one master"},
      {root("adminacl: '<b>,ann'"), "'<b>' is not a name"},
      {rule("name: user, filter: {type: deny, users: [a]}"), "a filter that denies"},
      {rule("name: user, filter: {groups: ['dev*']}"), "a regular expression"},
      {rule("name: fixed, value: b"), "'root.b' is no leaf"}};
  for (const auto& [yaml, warning] : cases) {
    EXPECT_THAT(messages(yaml), AllOf(HasSubstr(warning), Not(HasSubstr("error:")))) << yaml;
  }
}

TEST(Import, RefusesWhatYuniKornRefuses) {
  const auto nested = [](const std::string& above, const std::string& below) {
    return root("limits: [{" + above + "}], queues: [{name: a, resources: {max: {vcore: 8}}, limits: [{" + below +
                "}]}]");
  };
  const std::string everyone = "users: ['*'], maxapplications: 2, maxresources: {vcore: 4}";
  const std::pair<std::string, const char*> cases[] = {
      {root("limits: [{maxapplications: 1}]"), "names nobody"},
      {root("limits: [{users: [a]}]"), "limits nothing"},
      {root("limits: [{users: [a], maxresources: {vcore: 0}}]"), "all zero"},
      {root("limits: [{users: ['${a}'], maxapplications: 1}]"), "not a valid name"},
      {root("limits: [{users: [a, a], maxapplications: 1}]"), "two limits"},
      {root("limits: [{users: ['*', a], maxapplications: 1}]"), "comes after '*'"},
      {root("limits: [{groups: ['*'], maxapplications: 1}]"), "only group"},
      {nested(everyone, "groups: [g], maxresources: {vcore: 9}"), "than its queue's max"},
      {nested(everyone, "users: [a], maxapplications: 1, maxresources: {vcore: 5}"), "gets more vcores"},
      {nested(everyone, "users: [a], maxresources: {vcore: 1}"), "gets more applications"},
      {partition("limits: [{users: [b], maxapplications: 1}], queues: [{name: root, limits: [{" + everyone + "}]}]"),
       "differ"},
      {root("queues: [{name: a}, {name: A}]"), "a sibling is named"},
      {root("queues: [{name: a.b}]"), "the queue's name"},
      {root("resources: {max: {vcore: 1}}"), "the whole cluster"},
      {root("queues: [{name: a, resources: {max: {vcore: 1}, guaranteed: {vcore: 2}}}]"), "guaranteed more vcores"},
      {root("queues: a"), "must be a list"}};
  for (const auto& [yaml, error] : cases) {
    EXPECT_THAT(messages(yaml), AllOf(HasSubstr("q.yaml:1: error: "), HasSubstr(error))) << yaml;
    EXPECT_EQ(imported(yaml).xml, "") << yaml;
  }
}

TEST(Import, RefusesYamlThatIsMalformedOrPastTheLimits) {
  std::string doubling = "k0: &k0 x\n";
  for (int level = 1; level < 40; ++level) {
    const std::string own = "k" + std::to_string(level);
    const std::string last = "*k" + std::to_string(level - 1);
    doubling.append(own).append(": &").append(own).append(" [").append(last).append(", ").append(last) += "]\n";
  }
  const std::pair<std::string, const char*> cases[] = {{"", "no queues here"},
                                                       {"a: [", "cannot be read"},
                                                       {"a:\n\t- b", "Line 2 has a tab"},
                                                       {",", "stray punctuation"},
                                                       {"a: 1\na: 2", "q.yaml:2: error"},
                                                       {"a: &a [*a]", "its own anchor"},
                                                       {doubling, "more than 8 MiB"},
                                                       {std::string(200, '[') + std::string(200, ']'), "128 levels"},
                                                       {std::string((1 << 20) + 1, ' '), "larger than 1 MiB"}};
  for (const auto& [yaml, error] : cases) EXPECT_THAT(messages(yaml), HasSubstr(error));
}

}  // namespace
}  // namespace bobbin::yunikorn

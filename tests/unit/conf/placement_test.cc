#include "scheduler/placement/placement.h"

#include "scheduler/queues/queue_tree.h"
#include "tests/unit/conf/support.h"

namespace bobbin::conf {
namespace {

/// root.{default, a.{x}, b.{x, ops}, users (flexible)}, with further scheduler keys.
Source queues_with(const Pairs& keys, Pairs files = {}) {
  Pairs all{{"root.queues", "default,a,b,users"},
            {"root.a.queues", "x"},
            {"root.b.queues", "x,ops"},
            {"root.users.auto-queue-creation-v2.enabled", "true"}};
  for (const char* queue : {"default", "a", "b", "users", "a.x", "b.x", "b.ops"}) {
    all.emplace_back(std::string("root.").append(queue).append(".capacity"), "1w");
  }
  all.insert(all.end(), keys.begin(), keys.end());
  for (auto& [key, value] : all) key.insert(0, "yarn.scheduler.capacity.");
  files.emplace_back("capacity-scheduler.xml", xml_of(all));
  return source_of(files);
}

Source json_rules(const std::string& rules) {
  return queues_with({{"mapping-rule-format", "json"}, {"mapping-rule-json", R"({"rules": [)" + rules + "]}"}});
}

/// The queue and the deciding rule; or why the rules, or the submission, are refused.
std::string placed(const Source& source, const scheduler::PlacementRequest& request = {.user = "alice"}) {
  const Configuration configuration = must_load(source);
  Partitions partitions;
  const auto tree = scheduler::QueueTree::build(configuration.scheduler, partitions);
  if (!tree) return to_string(tree.error().front());
  const PlacementSpec& spec = configuration.scheduler->placement;
  if (const Problems problems = check_placement(spec, *tree); !problems.empty()) return problems.front().message;
  const Result<scheduler::Placement> placement = place(spec, *tree, request);
  if (!placement) return placement.error().message;
  if (placement->rule == nullptr) return placement->queue;
  return placement->queue + (placement->fell_back ? " after " : " by ") + placement->rule->text;
}

TEST(Placement, TellsWhichRuleDecided) {
  const Source source =
      queues_with({{"queue-mappings", "u:bob:ops, g:dev:root.b.%secondary_group,\n u:%user:users.%user"}});
  const std::vector<std::string> groups{"dev", "none", "ops"};
  EXPECT_EQ(placed(source, {.user = "bob"}), "root.b.ops by the mapping 'u:bob:ops'");
  EXPECT_EQ(placed(source, {.user = "al", .groups = groups}),
            "root.b.ops by the mapping 'g:dev:root.b.%secondary_group'");
  EXPECT_THAT(placed(source, {.user = "al", .groups = {groups.data(), 2}}), StartsWith("root.default after"));
  EXPECT_THAT(placed(source, {.user = "j.doe", .queue = "default"}), StartsWith("root.users.j_dot_doe by"));
  EXPECT_EQ(placed(source, {.user = "bob", .queue = "a.x"}), "a.x");
}

TEST(Placement, RejectionsSayWhy) {
  EXPECT_THAT(
      placed(json_rules(R"({"type": "user", "matches": "*", "policy": "user", "parentQueue": "users",
                                    "create": "false", "fallbackResult": "reject"})")),
      AllOf(HasSubstr("JSON rule 1"), HasSubstr("no queue 'root.users.alice', and the rule may not create it")));
}

TEST(Placement, AnApplicationsNameStaysText) {
  const Source source = json_rules(R"({"type": "application", "matches": "%application", "policy": "applicationName",
                                       "parentQueue": "root.users"})");
  EXPECT_EQ(placed(source, {.user = "alice", .application_name = "%user"}), "root.users.%user by JSON rule 1");
}

TEST(Placement, TargetsThatCanNeverBeLeavesAreRefused) {
  const Pairs cases{{"x", "several queues are named 'x'"}, {"a", "is a parent queue"},
                    {"a.y", "does not create queues"},     {"users.p.q.r", "does not create queues"},
                    {"root..a", "lacks a name"},           {"ops.%user", "is a leaf"},
                    {"root.c.%user", "no queue 'root.c'"}};
  for (const auto& [target, cause] : cases) {
    EXPECT_THAT(placed(queues_with({{"queue-mappings", std::string("u:bob:") + target}})), HasSubstr(cause));
  }
}

TEST(Placement, EveryMalformedRuleIsReported) {
  EXPECT_THAT(findings(queues_with({{"queue-mappings", "u:bob,x:bob:a"}})),
              ElementsAre(HasSubstr("'u:bob' is no mapping"), HasSubstr("'x:bob:a' is no mapping")));
  EXPECT_THAT(
      findings(json_rules(R"({"type": "group", "matches": "*", "policy": "user"}, 7,
                                     {"type": "user", "matches": "a", "policy": "lottery"},
                                     {"type": "user", "matches": "a", "policy": "custom", "customplacement": "x"})")),
      ElementsAre(HasSubstr("rule 1: '*' cannot match groups"), HasSubstr("rule 2 is not an object"),
                  HasSubstr("rule 3: 'policy' is 'lottery'; use one of specified,"),
                  HasSubstr("'customplacement' is unknown"), HasSubstr("needs the queue in 'customPlacement'")));
}

TEST(Placement, RulesMayStandInAFile) {
  const Pairs keys{{"mapping-rule-format", "json"}, {"mapping-rule-json-file", "rules.json"}};
  const std::string rules = R"({"rules": [{"type": "user", "matches": "*", "policy": "defaultQueue"}]})";
  EXPECT_EQ(placed(queues_with(keys, {{"rules.json", "\xEF\xBB\xBF" + rules + "\r\n"}})),
            "root.default by JSON rule 1");
  EXPECT_THAT(findings(queues_with(keys, {{"rules.json", "{\"rules\":\n[\n{type: 1}]}"}})),
              ElementsAre(StartsWith("rules.json:3: error")));
  EXPECT_THAT(findings(queues_with(keys, {{"rules.json", rules + "\n}"}})),
              ElementsAre(StartsWith("rules.json:2: warning")));
  EXPECT_THAT(findings(queues_with(keys)), ElementsAre(HasSubstr("cannot read 'rules.json'")));
}

}  // namespace
}  // namespace bobbin::conf

#include <algorithm>
#include <set>

#include "conf/xml/xml.h"
#include "rm/sim/scenario/player.h"
#include "tests/unit/webapp/web_fixture.h"

namespace bobbin::webapp {
namespace {

using conf::XmlElement;

/// Clocks, ports, prose and Hadoop's record of its last operations: only their presence is compared.
bool varies_between_runs(const std::string& name) {
  static const std::set<std::string> kNames{"id",           "clusterId",   "trackingUrl",      "amContainerLogs",
                                            "masterNodeId", "diagnostics", "lastHealthUpdate", "resourceSecondsMap",
                                            "health",       "version"};
  return kNames.contains(name) || name.ends_with("Time") || name.ends_with("Seconds");
}

/// A line for each element, with its path, attributes and value, in the order of the document.
void flatten(const XmlElement& element, const std::string& parent, bool masked, std::vector<std::string>& lines) {
  const XmlElement* queue = element.child("queuePath");
  const std::string path = (queue != nullptr ? queue->text : parent + "/" + element.name);
  masked = masked || varies_between_runs(element.name);
  std::string line = path;
  for (const auto& [name, value] : element.attributes) line.append(" ").append(name).append("=").append(value);
  lines.push_back(masked ? line : line + " " + element.text);
  for (const XmlElement& child : element.children) flatten(child, path, masked, lines);
}

std::vector<std::string> outline(const std::string& xml) {
  XmlElement root = *conf::parse_xml(xml, "reply");
  // Hadoop lists applications and nodes in the order of a hash table.
  std::ranges::stable_sort(root.children, {}, [](const XmlElement& item) {
    return item.child("id") != nullptr ? item.child("id")->text : "";
  });
  std::vector<std::string> lines;
  flatten(root, "", false, lines);
  return lines;
}

class HadoopXml : public ::testing::Test {
 protected:
  HadoopXml() {
    for (const sim::Step& step : steps) EXPECT_EQ(player.run(step).lines, step.expected) << step.text();
  }

  /// Lines that start with one of `excused` are left out on both sides.
  void expect_as_recorded(const std::string& view, const std::vector<std::string>& excused = {}) {
    auto ours = outline(ask_web(*web, {"GET", "/ws/v1/cluster/" + view, {{"Accept", "application/xml"}}}).body);
    auto hadoops = outline(read_test_file("unit/webapp/hadoop/" + view + ".xml"));
    for (const std::string& prefix : excused) {
      for (auto* lines : {&ours, &hadoops})
        std::erase_if(*lines, [&](const auto& line) { return line.starts_with(prefix); });
    }
    for (std::size_t line = 0; line < std::min(ours.size(), hadoops.size()); ++line)
      ASSERT_EQ(ours[line], hadoops[line]);
    EXPECT_EQ(ours.size(), hadoops.size());
  }

  std::vector<sim::Step> steps = sim::parse_scenario(read_test_file("unit/webapp/hadoop/cluster.scenario"));
  std::optional<WebApp> web;
  sim::Player player{"", steps, [this](service::Service& service) {
                       web.emplace(service);
                       return sim::RestHandler();
                     }};
};

TEST_F(HadoopXml, Scheduler) { expect_as_recorded("scheduler"); }
// Hadoop has no master's label for an application whose queue was created for it.
TEST_F(HadoopXml, Apps) { expect_as_recorded("apps", {"/apps/app/amNodeLabelExpression"}); }
TEST_F(HadoopXml, Nodes) { expect_as_recorded("nodes"); }

}  // namespace
}  // namespace bobbin::webapp

#include "rm/sim/cluster/site.h"

#include <boost/algorithm/string/replace.hpp>
#include <vector>

#include "scheduler/model/text.h"

namespace bobbin::sim {
namespace {

constexpr std::string_view kFolder = "/simulated";
/// Final, so that a capacity-scheduler.xml from elsewhere cannot change when containers are placed.
constexpr std::string_view kAsynchronous = "yarn.scheduler.capacity.schedule-asynchronously.enable";

std::string xml_text(std::string text) {
  boost::replace_all(text, "{dir}", kFolder);
  boost::replace_all(text, "&", "&amp;");
  boost::replace_all(text, "<", "&lt;");
  return text;
}

std::string site_file(const Settings& settings, const std::string& prefix = "") {
  std::string xml = "<configuration>\n";
  for (const auto& [key, value] : settings) {
    xml.append("<property><name>").append(xml_text(prefix + key)).append("</name>");
    xml.append("<value>").append(xml_text(value)).append("</value>");
    xml.append(key == kAsynchronous ? "<final>true</final>" : "").append("</property>\n");
  }
  return xml + "</configuration>\n";
}

std::string static_mapping(const Settings& groups) {
  std::vector<std::string> entries;
  for (const auto& [user, names] : groups) entries.emplace_back(user).append("=").append(names);
  return join(entries, ";");
}

}  // namespace

Site::Site()
    : core{{"net.topology.node.switch.mapping.impl", "org.apache.hadoop.net.TableMapping"},
           {"net.topology.table.file.name", "{dir}/racks"}},
      yarn{{"yarn.resourcemanager.hostname", "127.0.0.1"},
           {"yarn.resourcemanager.webapp.address", std::string(kWebAddress)},
           {std::string(kAsynchronous), "false"}} {}

const Site::Machine& Site::machine(const std::string& name, std::string_view rack) {
  // From 127.0.1.101 on, as in the recorded REST answers.
  const std::size_t address = 256 + 101 + machines_.size();
  std::string host = "127.0." + std::to_string(address / 256) + "." + std::to_string(address % 256);
  return machines_.try_emplace(name, Machine{std::move(host), std::string(rack)}).first->second;
}

conf::Files Site::files() const {
  Settings whole_core = core;
  whole_core["hadoop.user.group.static.mapping.overrides"] = static_mapping(groups);
  std::string racks;
  for (const auto& [name, machine] : machines_) racks.append(machine.host).append(" ").append(machine.rack) += '\n';

  conf::Files files{.folder = std::string(kFolder)};
  files.texts = {
      {files.locate("racks"), racks},
      {files.locate("core-site.xml"), site_file(whole_core)},
      {files.locate("yarn-site.xml"), site_file(yarn)},
      {files.locate("resource-types.xml"), site_file(resource_types)},
      {files.locate("capacity-scheduler.xml"), capacity_file.value_or(site_file(capacity, "yarn.scheduler.capacity."))},
  };
  return files;
}

}  // namespace bobbin::sim

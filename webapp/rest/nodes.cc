#include "scheduler/model/text.h"
#include "webapp/format/resources.h"
#include "webapp/rest/lookup.h"
#include "webapp/rest/rest.h"
#include "webapp/site.h"

namespace bobbin::webapp {
namespace {

float percent_of_machine(float used, int64_t size) { return size > 0 ? used * 100 / static_cast<float>(size) : 0; }

void write_utilization(Writer& out, const service::NodeReport& node) {
  out.field("nodePhysicalMemoryMB", node.node_utilization.physical_mb);
  out.field("nodeVirtualMemoryMB", node.node_utilization.virtual_mb);
  out.field("nodeCPUUsage", static_cast<double>(node.node_utilization.cpu));
  out.field("aggregatedContainersPhysicalMemoryMB", node.containers_utilization.physical_mb);
  out.field("aggregatedContainersVirtualMemoryMB", node.containers_utilization.virtual_mb);
  out.field("containersCPUUsage", static_cast<double>(node.containers_utilization.cpu));
}

void write_node(Writer& out, ResourceWriter& resources, const service::NodeReport& node) {
  const Resource& machine = node.physical.is_zero() ? node.total : node.physical;
  const core::Utilization busy = node.schedulable ? node.node_utilization : core::Utilization();
  out.field("rack", node.address->rack);
  out.field("state", core::name(node.state));
  out.field("id", node.address->text);
  out.field("nodeHostName", node.address->id.host);
  out.field("nodeHTTPAddress", core::is_active(node.state) ? std::string_view(node.address->http) : "");
  out.field("lastHealthUpdate", node.health_reported);
  out.field("version", node.version);
  out.field("healthReport", node.health_report);
  out.field("numContainers", node.containers);
  out.field("usedMemoryMB", node.used.memory_mb());
  out.field("availMemoryMB", node.available.memory_mb());
  out.field("usedVirtualCores", node.used.vcores());
  out.field("availableVirtualCores", node.available.vcores());
  out.field("memUtilization", percent_of_machine(static_cast<float>(busy.physical_mb), machine.memory_mb()));
  out.field("cpuUtilization", percent_of_machine(busy.cpu, machine.vcores()));
  // There are no opportunistic containers, allocation tags or node attributes.
  for (const char* name :
       {"numRunningOpportContainers", "usedMemoryOpportGB", "usedVirtualCoresOpport", "numQueuedContainers"}) {
    out.field(name, 0);
  }
  if (!node.label.empty()) out.text_list("nodeLabels", std::span(&node.label, 1));
  out.empty_object("allocationTags");
  out.object("resourceUtilization", [&] { write_utilization(out, node); });
  if (node.schedulable) {
    resources.write("usedResource", node.used);
    resources.write("availableResource", node.available);
  }
  out.empty_object("nodeAttributesInfo");
  resources.write("totalResource", node.total);
  if (node.address->kind == core::NodeKind::kSimulated) out.field("simulated", true);
}

}  // namespace

Outcome get_nodes(Call& call) {
  std::vector<core::NodeState> states;
  for (const std::string& text : call.target.list("states")) {
    const std::optional<core::NodeState> state = core::parse_node_state(text);
    if (!state) {
      return Failure{kIllegalArgument, quote(text) +
                                           " is not one of NEW, RUNNING, UNHEALTHY, DECOMMISSIONING, DECOMMISSIONED, "
                                           "LOST, REBOOTED and SHUTDOWN."};
    }
    if (std::ranges::find(states, *state) == states.end()) states.push_back(*state);
  }
  std::vector<service::NodeReport> nodes = call.service.reports().nodes(states);
  constexpr std::size_t kNodeBytes = 2500;
  const std::size_t bytes = nodes.size() * kNodeBytes;
  auto describe = [nodes = std::move(nodes), spec = call.site.settings().resources](Writer& out) {
    ResourceWriter resources(out, spec);
    out.list("node", nodes, [&](const service::NodeReport& node) { write_node(out, resources, node); });
  };
  return call.send_later({"nodes"}, bytes, std::move(describe));
}

Outcome get_node(Call& call) {
  const OrFailure<service::NodeReport> node = find_node(call);
  if (!node) return node.error();
  return call.send({"node"}, [&](Writer& out) {
    ResourceWriter resources(out, call.site.settings().resources);
    write_node(out, resources, *node);
  });
}

Outcome post_node_resource(Call& call) {
  const OrFailure<service::NodeReport> node = find_node(call);
  if (!node) return node.error();
  const service::NodeResize resize{node->address->id,
                                   read_resource(call.body().required("resource"), call.service.resource_types()),
                                   Duration(call.body()["overCommitTimeout"].int32().value_or(0))};
  if (Outcome read = call.check_body(); !read) return read;
  const Result<void> resized = call.service.admin().resize_nodes(call.caller, std::span(&resize, 1));
  if (!resized) return to_failure(resized.error());
  return call.send({"resourceInfo"},
                   [&](Writer& out) { ResourceWriter(out, call.site.settings().resources).write_fields(resize.size); });
}

}  // namespace bobbin::webapp

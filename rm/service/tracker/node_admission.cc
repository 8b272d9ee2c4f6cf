#include "rm/service/tracker/node_admission.h"

#include <algorithm>
#include <charconv>
#include <vector>

#include "rm/service/limits.h"
#include "scheduler/model/text.h"

namespace bobbin::service {
namespace {

/// Far above any machine, and safe to sum over `kMaxNodes`.
constexpr int64_t kMaxNodeAmount = kMaxAmount / kMaxNodes;
constexpr int32_t kHighestPort = 65535;

/// Orders versions by their numbers, with "3.5.0-SNAPSHOT" before "3.5.0".
std::pair<std::vector<uint64_t>, bool> version_rank(std::string_view version) {
  const std::size_t qualifier = version.find('-');
  std::vector<uint64_t> numbers;
  for (const std::string_view part : split(version.substr(0, qualifier), '.')) {
    std::from_chars(part.data(), part.data() + part.size(), numbers.emplace_back());
  }
  while (!numbers.empty() && numbers.back() == 0) numbers.pop_back();
  return {numbers, qualifier == std::string_view::npos};
}

std::optional<std::string> refuse_version(std::string_view minimum, std::string_view version) {
  if (minimum == "EqualToRM") minimum = kHadoopVersion;
  if (minimum == "NONE" || version_rank(version) >= version_rank(minimum)) return std::nullopt;
  return "The node's version, " + quote(version) + ", is below " + std::string(minimum) +
         ". See yarn.resourcemanager.nodemanager.minimum.version.";
}

std::optional<std::string> refuse_size(const conf::ResourceSpec& resources, const Resource& size) {
  const Resource minimum(resources.minimum_allocation.memory_mb(), resources.minimum_allocation.vcores());
  if (Result<void> sane = check_node_size(resources.types, size); !sane) return sane.error().message;
  if (minimum.fits_in(size)) return std::nullopt;
  return "The node has " + resources.types.describe(size) + ", but the smallest container needs " +
         resources.types.describe(minimum) + ". See yarn.scheduler.minimum-allocation-mb and -vcores.";
}

}  // namespace

Result<void> check_node_size(const ResourceTypes& types, const Resource& size) {
  if (std::ranges::all_of(size.amounts, [](int64_t amount) { return amount >= 0 && amount <= kMaxNodeAmount; }))
    return {};
  return Error{ErrorCode::kBadArgument, "A node cannot have " + types.describe(size) +
                                            ": each amount must be from 0 to " + with_thousands(kMaxNodeAmount) + '.'};
}

std::optional<std::string> refuse_identity(const NodeRegistration& node) {
  if (node.id.host.empty() || node.id.port <= 0 || node.id.port > kHighestPort) {
    return "A node's id needs a host, and a port from 1 to 65535.";
  }
  if (const std::size_t size = std::max(node.id.host.size(), node.version.size()); size > kMaxNameBytes) {
    return over_limit("The node's host or version", size, "bytes", kMaxNameBytes).message;
  }
  return std::nullopt;
}

std::optional<std::string> refuse_node(const Context& context, const NodeRegistration& node, const std::string& ip) {
  const conf::NodesSpec& spec = context.server().nodes;
  if (auto refusal = refuse_version(spec.minimum_version, node.version)) return refusal;
  if (spec.require_resolvable_host && ip.empty())
    return "The node's host, " + quote(node.id.host) + ", does not resolve.";

  const core::NodeHandle known = context.cluster.find(node.id);
  const core::NodeState state = known ? context.cluster.nodes[known].state : core::NodeState::kNew;
  if (state != core::NodeState::kDecommissioning && !spec.hosts.admits(node.id.host, ip)) {
    return exclusion_notice(node.id.host);
  }
  if (!core::is_active(state) && context.cluster.node_counters.registered() >= kMaxNodes) {
    return "The cluster has " + with_thousands(kMaxNodes) + " nodes already, which is the limit.";
  }
  return refuse_size(context.server().resources, node.size);
}

std::string exclusion_notice(const std::string& host) {
  return "The host " + quote(host) +
         " may not be in the cluster. See yarn.resourcemanager.nodes.include-path and exclude-path.";
}

std::string choose_rack(const conf::TopologySpec& topology, const std::string& host, const Location& location) {
  std::string rack = location.rack;
  for (const std::string* name : {&location.ip, &host}) {
    const auto listed = topology.table.find(*name);
    if (rack.empty() && listed != topology.table.end()) rack = listed->second;
  }
  return rack.empty() ? "/default-rack" : rack;
}

bool is_tracked(const conf::NodesSpec& spec, const core::NodeAddress& node) {
  const auto names_it = [&](const auto& list) { return list.contains(node.id.host) || list.contains(node.ip); };
  if (spec.hosts.included.empty() && !spec.untracked_without_include_list) return true;
  return names_it(spec.hosts.included) || names_it(spec.hosts.excluded);
}

std::optional<Resource> overridden_size(const conf::NodesSpec& spec, const NodeId& node, Resource reported) {
  const auto found = spec.resource_overrides.find(to_string(node));
  if (found == spec.resource_overrides.end()) return std::nullopt;
  reported[kMemory] = found->second.memory_mb();
  reported[kVcores] = found->second.vcores();
  return reported;
}

}  // namespace bobbin::service

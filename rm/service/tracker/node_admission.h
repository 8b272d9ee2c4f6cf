#pragma once

#include <optional>
#include <string>

#include "rm/service/context.h"

namespace bobbin::service {

Result<void> check_node_size(const ResourceTypes& types, const Resource& size);
/// Why the node's id or version cannot even be looked at, if so.
std::optional<std::string> refuse_identity(const NodeRegistration& node);
/// Why the node may not join, if it may not. `ip` is empty if its host does not resolve.
std::optional<std::string> refuse_node(const Context& context, const NodeRegistration& node, const std::string& ip);
std::string exclusion_notice(const std::string& host);

/// By the topology script's answer, else by the table.
std::string choose_rack(const conf::TopologySpec& topology, const std::string& host, const Location& location);
/// Whether the node stays in reports for good once it is inactive.
bool is_tracked(const conf::NodesSpec& spec, const core::NodeAddress& node);
/// What dynamic-resources.xml makes of a node's size, if it names the node.
std::optional<Resource> overridden_size(const conf::NodesSpec& spec, const NodeId& node, Resource reported);

}  // namespace bobbin::service

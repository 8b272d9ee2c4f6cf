#pragma once

#include <span>
#include <string>

#include "rm/service/context.h"

namespace bobbin::service {

Result<void> require_labels_enabled(const Context& context);
/// The partition of a node that is given these labels.
Result<PartitionKey> check_node_label(const Context& context, const NodeId& node, std::span<const std::string> labels);
/// A label that exists already must keep its exclusivity.
Result<void> check_new_labels(const Context& context, std::span<const Label> labels);
/// The label must exist, and no queue may name it.
Result<PartitionKey> check_label_removal(const Context& context, std::string_view name);

}  // namespace bobbin::service

#pragma once

#include <string_view>

#include "scheduler/state/usage.h"
#include "webapp/format/resources.h"

namespace bobbin::webapp {

// Queues, users and applications all show their use in rows of one shape, one for each partition.

template <typename Rows, typename FieldsOf>
void write_usage_rows(Writer& out, std::string_view name, const Rows& rows, const FieldsOf& fields_of) {
  out.wrapped_list(name, "resourceUsagesByPartition", rows, fields_of);
}

inline void write_usage(Writer& out, ResourceWriter& resources, std::string_view partition,
                        const scheduler::Usage& usage) {
  out.field("partitionName", partition);
  resources.write("used", usage.used);
  resources.write("reserved", usage.reserved);
  resources.write("pending", usage.pending);
}

inline void write_master_usage(ResourceWriter& resources, const Resource& used, const Resource& limit,
                               const Resource& user_limit) {
  resources.write("amUsed", used);
  resources.write("amLimit", limit);
  resources.write("userAmLimit", user_limit);
}

}  // namespace bobbin::webapp

#pragma once

#include <span>
#include <string_view>

#include "scheduler/model/resource_types.h"
#include "webapp/format/writer.h"

namespace bobbin::webapp {

/// Writes `resourceTypes` when it is made, and then resources as lists of amounts in that order.
class AmountsWriter {
 public:
  AmountsWriter(Writer& out, const ResourceTypes& types) : out_(out), count_(types.size()) {
    out.array("resourceTypes", types.list, [&](const ResourceType& type) {
      out.field("name", type.name);
      out.field("unit", type.unit);
    });
  }

  void write(std::string_view name, const Resource& resource) const {
    out_.number_list(name, std::span(resource.amounts).first(count_));
  }

 private:
  Writer& out_;
  std::size_t count_;
};

}  // namespace bobbin::webapp

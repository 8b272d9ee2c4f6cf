#pragma once

#include "conf/properties/reader.h"
#include "scheduler/model/resource.h"
#include "scheduler/model/resource_types.h"

namespace bobbin::conf {

/// The cluster's resource types, and the smallest and largest container.
struct ResourceSpec {
  ResourceTypes types;
  Resource minimum_allocation{1024, 1};
  /// A custom type without a configured maximum has `kMaxAmount`.
  Resource maximum_allocation{8192, 4};

  bool operator==(const ResourceSpec&) const = default;
};

/// Reads yarn.resource-types.* and yarn.scheduler.{minimum,maximum}-allocation-*.
ResourceSpec read_resource_spec(Reader& reader);

/// Reads the maximums again for the same types, because capacity-scheduler.xml may set them too.
ResourceSpec with_maximum_allocation(ResourceSpec spec, Reader& reader);

}  // namespace bobbin::conf

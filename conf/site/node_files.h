#pragma once

#include "conf/files/files.h"
#include "conf/properties/reader.h"
#include "conf/site/server_spec.h"

namespace bobbin::conf {

// The files that say something about single nodes.

HostLists read_host_lists(Reader& reader, const Files& files);
TopologySpec read_topology(Reader& reader, const Files& files);
/// `reader` sees dynamic-resources.xml over the site's files.
ByName<Resource> read_resource_overrides(Reader& reader);

}  // namespace bobbin::conf

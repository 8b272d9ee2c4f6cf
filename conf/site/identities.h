#pragma once

#include "conf/properties/reader.h"
#include "conf/site/server_spec.h"

namespace bobbin::conf {

GroupsSpec read_groups(Reader& reader);
AccessSpec read_access(Reader& reader);

}  // namespace bobbin::conf

#pragma once

#include "conf/files/files.h"
#include "conf/properties/reader.h"
#include "conf/site/server_spec.h"

namespace bobbin::conf {

/// Reads the site's keys, and the host lists and rack table that they name.
ServerSpec read_server_spec(Reader& reader, const Files& files);

}  // namespace bobbin::conf

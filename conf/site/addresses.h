#pragma once

#include "conf/properties/reader.h"
#include "conf/site/server_spec.h"

namespace bobbin::conf {

AddressesSpec read_addresses(Reader& reader);

}  // namespace bobbin::conf

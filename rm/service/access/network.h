#pragma once

#include <string_view>

namespace bobbin::service {

/// Whether the text is an IPv4 or IPv6 address, with or without "/BITS".
bool is_network(std::string_view text);
/// False if either is malformed. An IPv4 address equals its IPv4-mapped IPv6 form.
bool network_contains(std::string_view network, std::string_view address);

}  // namespace bobbin::service

#pragma once

#include <span>
#include <string_view>

namespace bobbin::security {

/// From the kernel's generator. At most 256 bytes.
void fill_randomly(std::span<char> bytes);

/// Takes the same time wherever the two differ.
bool secrets_match(std::string_view left, std::string_view right);

}  // namespace bobbin::security

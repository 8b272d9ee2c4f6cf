#pragma once

#include <string>
#include <string_view>

namespace bobbin::webapp {

// Each of these appends any bytes so that they stay text in one syntax. Bytes that are not UTF-8 become U+FFFD.

void append_json_text(std::string& out, std::string_view text);
/// For the content of an element. Characters that XML 1.0 cannot hold become U+FFFD too.
void append_xml_text(std::string& out, std::string_view text);
void append_prometheus_label(std::string& out, std::string_view text);

}  // namespace bobbin::webapp

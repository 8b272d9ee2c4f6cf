#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scheduler/model/problem.h"
#include "scheduler/model/result.h"

namespace bobbin::conf {

inline constexpr int kMaxXmlDepth = 64;

struct XmlElement {
  /// Without its namespace prefix.
  std::string name;
  int line = 0;
  std::vector<std::pair<std::string, std::string>> attributes;
  /// The character data directly inside it, joined, in UTF-8, with entities replaced. Not trimmed.
  std::string text;
  std::vector<XmlElement> children;

  const std::string* attribute(std::string_view attribute_name) const;
  /// The first child of that name.
  const XmlElement* child(std::string_view child_name) const;
};

/// The root of a well-formed document, in any encoding that it declares or that a byte order mark shows; or the first
/// fault, with its line, and `file` as its file. It never opens a file or an address.
Result<XmlElement, Problem> parse_xml(std::string_view bytes, const std::string& file);

}  // namespace bobbin::conf

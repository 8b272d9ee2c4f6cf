#pragma once

#include <cstddef>
#include <string>

#include "scheduler/model/names.h"
#include "scheduler/model/result.h"

namespace bobbin::conf {

/// Line ends are "\n" by now.
inline bool is_xml_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\n'; }

struct XmlFault {
  /// Where in the text it is.
  std::size_t offset = 0;
  std::string message;
};

struct XmlEntity {
  /// The replacement text or, if it is external, the name of the file that holds it.
  std::string value;
  bool external = false;
};

/// Checks what RapidXML does not: that tags pair up within the limits, that there is one root, and that comments and
/// declarations are in order. Gives the entities that the DOCTYPE declares, and blanks it out of `text`, because
/// RapidXML misreads quoted brackets there. `depth` is the number of elements around the text.
Result<TextMap<XmlEntity>, XmlFault> check_markup(std::string& text, std::size_t depth);

}  // namespace bobbin::conf

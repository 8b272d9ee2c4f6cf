#pragma once

#include <string>

#include "conf/load.h"

namespace bobbin::yunikorn {

struct Import {
  /// A whole capacity-scheduler.xml. Empty if `problems` has an error.
  std::string xml;
  /// What was refused, what has no equivalent, and what other files must set. In the order of the source's lines.
  Problems problems;
};

/// Finds the faults that only the queue tree shows.
using TreeCheck = decltype(conf::Source::check_queues);

/// Translates a YuniKorn queues.yaml, bare or inside Helm values or a ConfigMap. `file` is its name in messages. The
/// result has passed the server's loader and `check_tree`.
Import import_queues(const std::string& yaml, const std::string& file, const TreeCheck& check_tree);

}  // namespace bobbin::yunikorn

#pragma once

#include <optional>

#include "conf/yunikorn/yaml.h"

namespace bobbin::yunikorn {

/// The map that holds `partitions`: a document itself, or one inside Helm values or a ConfigMap. Where there are
/// several, it is the one that YuniKorn would use.
std::optional<YamlEntry> unwrap(const std::vector<YamlEntry>& documents, Findings& findings);

}  // namespace bobbin::yunikorn

#pragma once

#include <span>

#include "conf/yunikorn/config.h"
#include "conf/yunikorn/yaml.h"

namespace bobbin::yunikorn {

/// The placement rules that can be expressed. With none written, it is the one that takes the requested queue.
std::vector<Rule> read_rules(std::span<const YamlEntry> entries, Findings& findings);

}  // namespace bobbin::yunikorn

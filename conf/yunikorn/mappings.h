#pragma once

#include <map>
#include <string>

#include "conf/yunikorn/config.h"
#include "conf/yunikorn/findings.h"

namespace bobbin::yunikorn {

struct Mappings {
  /// For `mapping-rule-json`. Empty where having no rules does the same.
  std::string json;
  /// The parents that create queues, and how many levels of them.
  std::map<const Queue*, std::size_t> creators;
};

Mappings translate_rules(const Partition& partition, Findings& findings);

}  // namespace bobbin::yunikorn

#pragma once

#include <span>

#include "conf/yunikorn/config.h"
#include "conf/yunikorn/yaml.h"

namespace bobbin::yunikorn {

/// Resources in YuniKorn's units, rounded down to Hadoop's. Adds the types that it meets to `custom_types`.
Amounts read_amounts(std::span<const YamlEntry> pairs, std::vector<std::string>& custom_types, Findings& findings);

/// Whether there are amounts, and each is written as 0.
bool are_all_zero(std::span<const YamlEntry> pairs);

/// A type that both list, and of which `amounts` has more.
std::optional<std::string> type_exceeding(const Amounts& amounts, const Amounts& bound);

}  // namespace bobbin::yunikorn

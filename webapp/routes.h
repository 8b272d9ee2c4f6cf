#pragma once

#include <span>

#include "webapp/http/route.h"

namespace bobbin::webapp {

/// Everything that the web port serves. docs/openapi.yaml describes the same, and a test holds the two together.
std::span<const Route> routes();

}  // namespace bobbin::webapp

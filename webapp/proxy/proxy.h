#pragma once

#include "webapp/http/route.h"

namespace bobbin::webapp {

/// /proxy/APP/…: streams a running master's pages from the address that it registered, and from no other. Once the
/// application is over it redirects to wherever its history is.
Outcome relay_to_master(Call& call);

}  // namespace bobbin::webapp

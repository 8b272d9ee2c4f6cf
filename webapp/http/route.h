#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "webapp/http/failure.h"

namespace bobbin::webapp {

class Call;

/// Answers the call, now or later, or gives the failure to answer with.
using Handler = Outcome (*)(Call&);

struct Route {
  enum Trait : uint8_t {
    /// Its reply is JSON or XML, so the client must accept one of them.
    kDocument = 1,
    /// It writes from a snapshot off the event loop, and takes turns with others that do.
    kBig = 2,
    /// It changes something, although its method is GET.
    kWrites = 4,
    /// For health checks, which name no user even where everyone else must.
    kProbe = 8,
  };

  std::string_view method;
  /// "/apps/{id}/state". A last segment of "*" matches any number of segments.
  std::string_view pattern;
  Handler handler = nullptr;
  int traits = kDocument;
  /// The root of the body that it takes, if it takes one.
  std::string_view body;

  bool has(Trait trait) const { return (traits & trait) != 0; }
  bool writes() const { return method != "GET" || has(kWrites); }
};

struct RouteMatch {
  /// Null if no route takes this method and path.
  const Route* route = nullptr;
  std::vector<std::string> parameters;
  /// If there is no route: the methods that the path does take.
  std::vector<std::string> allowed;
};

/// The first pattern that fits decides. HEAD goes where GET does.
RouteMatch match_route(std::span<const Route> routes, std::string_view method, std::span<const std::string> segments);

}  // namespace bobbin::webapp

#include "webapp/http/route.h"

#include <algorithm>

namespace bobbin::webapp {
namespace {

bool fits_pattern(std::string_view pattern, std::span<const std::string> segments, std::vector<std::string>& found) {
  found.clear();
  for (const std::string& segment : segments) {
    if (pattern == "/*") return true;
    if (pattern.size() <= 1) return false;
    const std::size_t end = std::min(pattern.find('/', 1), pattern.size());
    const std::string_view part = pattern.substr(1, end - 1);
    pattern.remove_prefix(end);
    if (part.starts_with('{')) {
      found.push_back(segment);
    } else if (part != segment) {
      return false;
    }
  }
  return pattern.size() <= 1 || pattern == "/*";
}

}  // namespace

RouteMatch match_route(std::span<const Route> routes, std::string_view method, std::span<const std::string> segments) {
  if (method == "HEAD") method = "GET";
  RouteMatch match;
  std::string_view chosen;
  for (const Route& route : routes) {
    if (chosen.empty() && fits_pattern(route.pattern, segments, match.parameters)) chosen = route.pattern;
    if (route.pattern != chosen) continue;
    if (route.method == method) {
      match.route = &route;
      break;
    }
    match.allowed.emplace_back(route.method);
  }
  return match;
}

}  // namespace bobbin::webapp

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bobbin::net {

/// In order; a name may repeat. This library writes Content-Length, Transfer-Encoding and Connection itself and leaves
/// out any given here. It also leaves out a header with a line break or NUL in it.
using HttpHeaders = std::vector<std::pair<std::string, std::string>>;

/// The first value of the header, whatever the case of its name.
std::optional<std::string_view> find_header(const HttpHeaders& headers, std::string_view name);

struct HttpRequest {
  std::string method = "GET";
  /// The path and query, still percent-encoded.
  std::string target = "/";
  HttpHeaders headers;
  std::string body;
};

struct HttpResponse {
  int status = 200;
  HttpHeaders headers;
  std::string body;
};

}  // namespace bobbin::net

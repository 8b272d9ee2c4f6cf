#pragma once

#include <optional>
#include <string_view>

#include "rm/net/http.h"
#include "webapp/format/writer.h"

namespace bobbin::webapp {

/// The format that the Accept header likes best, JSON if it likes both alike, or nothing if it takes neither.
std::optional<Format> accepted_format(const net::HttpRequest& request);
/// The format that Content-Type names. Without that header, the body's first character decides.
std::optional<Format> body_format(const net::HttpRequest& request);
std::string_view content_type(Format format);

bool accepts_gzip(const net::HttpRequest& request);
/// Compresses the body, unless it is too small to gain by it. Any thread may call this.
void gzip(net::HttpResponse& response);

}  // namespace bobbin::webapp

#include "rm/net/http.h"

#include <boost/beast/core/string.hpp>

#include "rm/net/internal/http_text.h"

namespace bobbin::net {
namespace {

bool is_framing_header(std::string_view name) {
  using boost::beast::iequals;
  return iequals(name, "Content-Length") || iequals(name, "Transfer-Encoding") || iequals(name, "Connection");
}

bool breaks_line(std::string_view text) { return text.find_first_of(std::string_view("\r\n\0", 3)) != text.npos; }

}  // namespace

std::optional<std::string_view> find_header(const HttpHeaders& headers, std::string_view name) {
  for (const auto& [candidate, value] : headers) {
    if (boost::beast::iequals(candidate, name)) return value;
  }
  return std::nullopt;
}

void append_headers(std::string& text, const HttpHeaders& headers) {
  for (const auto& [name, value] : headers) {
    if (is_framing_header(name) || breaks_line(name) || breaks_line(value)) continue;
    text.append(name).append(": ").append(value).append("\r\n");
  }
}

HttpHeaders plain_headers(const boost::beast::http::fields& fields) {
  HttpHeaders headers;
  for (const auto& field : fields) headers.emplace_back(field.name_string(), field.value());
  return headers;
}

}  // namespace bobbin::net

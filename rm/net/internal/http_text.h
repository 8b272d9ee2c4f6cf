#pragma once

#include <boost/beast/http/fields.hpp>
#include <string>

#include "rm/net/http.h"

namespace bobbin::net {

inline constexpr std::size_t kBodyReadBytes = 64 << 10;

/// Appends a line for each header, but for those that `HttpHeaders` says are left out.
void append_headers(std::string& text, const HttpHeaders& headers);

HttpHeaders plain_headers(const boost::beast::http::fields& fields);

}  // namespace bobbin::net

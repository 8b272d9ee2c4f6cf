#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace bobbin::net {

struct Address {
  /// A name or a numeric address. An IPv6 address has no brackets.
  std::string host;
  uint16_t port = 0;

  bool operator==(const Address&) const = default;
};

/// "host:port", or "[host]:port" for IPv6.
std::string to_string(const Address& address);
bool is_numeric(const std::string& host);
/// Whether `host` is a numeric loopback address.
bool is_loopback(const std::string& host);
/// The numeric address of `host`, IPv4 if it has one. Blocks, unless `host` is numeric already.
std::optional<std::string> resolve(const std::string& host);

}  // namespace bobbin::net

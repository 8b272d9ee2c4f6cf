#include "rm/service/access/network.h"

#include <arpa/inet.h>

#include <array>
#include <charconv>
#include <optional>
#include <string>

namespace bobbin::service {
namespace {

struct Network {
  std::array<unsigned char, 16> bytes{};
  unsigned bits = 128;

  bool bit(unsigned position) const { return ((bytes.at(position / 8) >> (7 - (position % 8))) & 1) != 0; }
};

std::optional<Network> parse_network(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::string address(text.substr(0, slash));
  const bool ipv4 = address.find(':') == std::string::npos;
  Network network;
  if (inet_pton(AF_INET6, (ipv4 ? "::ffff:" + address : address).c_str(), network.bytes.data()) != 1) return {};
  if (slash == std::string_view::npos) return network;

  const unsigned width = ipv4 ? 32 : 128;
  unsigned prefix = 0;
  const auto [end, error] = std::from_chars(text.data() + slash + 1, text.data() + text.size(), prefix);
  if (error != std::errc() || end != text.data() + text.size() || prefix > width) return {};
  network.bits -= width - prefix;
  return network;
}

}  // namespace

bool is_network(std::string_view text) { return parse_network(text).has_value(); }

bool network_contains(std::string_view network, std::string_view address) {
  const std::optional<Network> range = parse_network(network);
  const std::optional<Network> member = parse_network(address);
  if (!range || !member) return false;
  for (unsigned position = 0; position < range->bits; ++position) {
    if (range->bit(position) != member->bit(position)) return false;
  }
  return true;
}

}  // namespace bobbin::service

#include "rm/security/digest_md5.h"

#include <openssl/evp.h>
#include <openssl/md5.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/hex.hpp>
#include <map>
#include <optional>

#include "rm/security/secrets.h"

namespace bobbin::security {
namespace {

/// The RFC's limit.
constexpr std::size_t kMaxDigestMessageBytes = 4096;

const unsigned char* unsigned_bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}
unsigned char* writable_bytes(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() / 3 * 4) + 5, '\0');
  text.resize(EVP_EncodeBlock(writable_bytes(text), unsigned_bytes(bytes), static_cast<int>(bytes.size())));
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  // OpenSSL counts the padding as bytes.
  const auto size = EVP_DecodeBlock(writable_bytes(bytes), unsigned_bytes(text), static_cast<int>(text.size())) -
                    std::ranges::count(text, '=');
  if (size < 0) return std::nullopt;
  bytes.resize(size);
  return bytes;
}

/// Of the parts, with colons between them.
std::string md5(std::initializer_list<std::string_view> parts) {
  std::string joined;
  for (const std::string_view part : parts) joined.append(part).append(":");
  std::string digest(MD5_DIGEST_LENGTH, '\0');
  MD5(unsigned_bytes(joined), joined.size() - 1, writable_bytes(digest));
  return digest;
}

std::string md5_hex(std::initializer_list<std::string_view> parts) { return boost::algorithm::hex_lower(md5(parts)); }

struct Digests {
  std::string of_client;
  std::string server_proof;
};

// The realm, address, count and protection are fixed here, so a response made with any others does not match.
Digests compute_digests(std::string_view user_name, const Password& password, std::string_view nonce,
                        std::string_view client_nonce) {
  const std::string key = md5_hex({md5({user_name, kDigestRealm, to_base64(password.view())}), nonce, client_nonce});
  const auto digest = [&](std::string_view method) {
    return md5_hex({key, nonce, "00000001", client_nonce, "auth", md5_hex({method, "/default"})});
  };
  return {digest("AUTHENTICATE"), "rspauth=" + digest("")};
}

void skip_any(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(characters)));
}

/// Takes a word, or a quoted string with its escapes.
std::string take_directive_part(std::string_view& text) {
  skip_any(text, " \t\r\n");
  std::string value;
  std::size_t end = 1;
  if (text.starts_with('"')) {
    for (; end < text.size() && text[end] != '"'; ++end) {
      if (text[end] == '\\' && end + 1 < text.size()) ++end;
      value += text[end];
    }
    ++end;
  } else {
    end = text.find_first_of("=, \t\r\n");
    value = text.substr(0, end);
  }
  text.remove_prefix(std::min(text.size(), end));
  skip_any(text, " \t\r\n");
  return value;
}

/// Reads `name=value,name="value"`. Gives nothing if the text is not of that form.
std::map<std::string, std::string> parse_directives(std::string_view text) {
  std::map<std::string, std::string> directives;
  if (text.size() > kMaxDigestMessageBytes) return {};
  while (!text.empty()) {
    const std::string name = take_directive_part(text);
    if (!text.starts_with('=')) return {};
    text.remove_prefix(1);
    directives[name] = take_directive_part(text);
    skip_any(text, ", \t\r\n");
  }
  return directives;
}

}  // namespace

std::string make_nonce() {
  std::array<char, 30> bytes;
  fill_randomly(bytes);
  return to_base64({bytes.data(), bytes.size()});
}

std::string digest_challenge(std::string_view nonce) {
  return R"(realm="default",nonce=")" + std::string(nonce) + R"(",qop="auth",charset=utf-8,algorithm=md5-sess)";
}

Result<DigestResponse> DigestResponse::parse(std::string_view text) {
  auto directives = parse_directives(text);
  const auto identifier = from_base64(directives["username"]);
  if (!identifier || identifier->empty() || directives["cnonce"].empty()) {
    return Error{ErrorCode::kAccessDenied, "The DIGEST-MD5 response is malformed."};
  }
  return DigestResponse{*identifier, directives["username"], directives["cnonce"], directives["response"]};
}

Result<std::string> DigestResponse::verify(std::string_view nonce, const Password& password) const {
  const Digests expected = compute_digests(user_name, password, nonce, client_nonce);
  if (!secrets_match(digest, expected.of_client)) {
    return Error{ErrorCode::kAccessDenied, "The DIGEST-MD5 response does not match the token's password."};
  }
  return expected.server_proof;
}

Result<DigestAnswer> answer_challenge(std::string_view challenge, const Token& token, std::string_view client_nonce) {
  auto directives = parse_directives(challenge);
  const std::string& nonce = directives["nonce"];
  if (nonce.empty() || nonce.find_first_of("\"\\") != std::string::npos) {
    return Error{ErrorCode::kRefused, "The DIGEST-MD5 challenge is malformed."};
  }
  if (directives.contains("qop") && ("," + directives["qop"] + ",").find(",auth,") == std::string::npos) {
    return Error{ErrorCode::kUnsupported,
                 "The other side wants signed or encrypted calls. Set hadoop.rpc.protection to authentication there."};
  }
  const std::string user_name = to_base64(token.identifier);
  const Digests digests = compute_digests(user_name, token.password, nonce, client_nonce);
  return DigestAnswer{R"(charset=utf-8,username=")" + user_name + R"(",realm="default",nonce=")" + nonce +
                          R"(",nc=00000001,cnonce=")" + std::string(client_nonce) +
                          R"(",digest-uri="/default",response=)" + digests.of_client + ",qop=auth",
                      digests.server_proof};
}

}  // namespace bobbin::security

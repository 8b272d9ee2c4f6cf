#pragma once

#include <string>
#include <string_view>

#include "rm/security/token.h"
#include "scheduler/model/result.h"

namespace bobbin::security {

// SASL's DIGEST-MD5 (RFC 2831) as Hadoop uses it: each side proves that it knows a token's password, and what follows
// is neither signed nor encrypted.

/// The server's name in the exchange, and its realm.
inline constexpr std::string_view kDigestRealm = "default";

std::string make_nonce();

/// The server's opening.
std::string digest_challenge(std::string_view nonce);

/// A client's answer, as the server reads it.
struct DigestResponse {
  /// Of the token that the client claims to hold.
  std::string identifier;
  std::string user_name;
  std::string client_nonce;
  std::string digest;

  static Result<DigestResponse> parse(std::string_view text);
  /// Checks the answer against the challenge that was made with `nonce`, and gives the server's own proof.
  Result<std::string> verify(std::string_view nonce, const Password& password) const;
};

/// A client's answer, as the client makes it.
struct DigestAnswer {
  std::string response;
  /// What a server that knows the password will reply.
  std::string expected_proof;
};

Result<DigestAnswer> answer_challenge(std::string_view challenge, const Token& token, std::string_view client_nonce);

}  // namespace bobbin::security

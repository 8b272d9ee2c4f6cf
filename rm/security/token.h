#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "rm/security/keys.h"

namespace bobbin::security {

enum class TokenKind : uint8_t { kMaster, kNode, kContainer, kDelegation };

/// Hadoop's name for the kind, such as "YARN_AM_RM_TOKEN".
std::string_view kind_name(TokenKind kind);

struct Token {
  TokenKind kind = TokenKind::kContainer;
  std::string identifier;
  Password password;
  /// The "host:port" at which the token is good. Empty where its holder fills that in.
  std::string service;
};

}  // namespace bobbin::security

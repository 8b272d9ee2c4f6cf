#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "rm/security/token.h"
#include "scheduler/model/result.h"

namespace bobbin::security {

/// The tokens and secrets that a container starts with, in Hadoop's token storage format.
struct Credentials {
  /// A token of any kind, from any issuer.
  struct StoredToken {
    std::string alias;
    std::string identifier;
    std::string password;
    std::string kind;
    std::string service;

    bool operator==(const StoredToken&) const = default;
  };
  struct Secret {
    std::string alias;
    std::string bytes;

    bool operator==(const Secret&) const = default;
  };

  static constexpr std::size_t kMaxEntries = 10'000;

  std::vector<StoredToken> tokens;
  std::vector<Secret> secrets;

  std::size_t size() const { return tokens.size() + secrets.size(); }

  /// Reads either of Hadoop's formats. No bytes at all are empty credentials.
  static Result<Credentials> parse(std::string_view bytes);
  /// In the Writable format, which every version of Hadoop reads.
  std::string serialize() const;

  /// Stores the token with its service as the alias, in place of any other of that alias.
  void add(const Token& token);

  bool operator==(const Credentials&) const = default;
};

}  // namespace bobbin::security

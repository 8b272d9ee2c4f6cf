#include "rm/security/secrets.h"

#include <glog/logging.h>
#include <openssl/crypto.h>
#include <unistd.h>

namespace bobbin::security {

void fill_randomly(std::span<char> bytes) { PCHECK(getentropy(bytes.data(), bytes.size()) == 0); }

bool secrets_match(std::string_view left, std::string_view right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

}  // namespace bobbin::security

#include "rm/security/token.h"

#include <array>

namespace bobbin::security {

std::string_view kind_name(TokenKind kind) {
  static constexpr std::array<std::string_view, 4> kNames = {"YARN_AM_RM_TOKEN", "NMToken", "ContainerToken",
                                                             "RM_DELEGATION_TOKEN"};
  return kNames[static_cast<std::size_t>(kind)];
}

}  // namespace bobbin::security

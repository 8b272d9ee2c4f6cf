#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rm/net/http.h"
#include "rm/security/keys.h"
#include "scheduler/model/time.h"

namespace bobbin::webapp {

/// The `hadoop.auth` cookie, by which a client that named its user once need not do so again. Cookies are signed with
/// a key that lasts as long as the process.
class Sessions {
 public:
  static constexpr Duration kValidity = std::chrono::hours(10);

  /// The value of a Set-Cookie header.
  std::string issue(std::string_view user, Time now);
  /// The user of the request's cookie, unless that is forged or has expired.
  std::optional<std::string> user_of(const net::HttpRequest& request, Time now) const;

 private:
  std::optional<std::string> verify(std::string_view cookie, Time now) const;

  std::optional<security::MasterKey> key_;
};

}  // namespace bobbin::webapp

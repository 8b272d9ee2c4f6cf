#include "webapp/http/sessions.h"

#include "rm/security/secrets.h"
#include "scheduler/model/text.h"
#include "webapp/format/numbers.h"
#include "webapp/http/target.h"

namespace bobbin::webapp {
namespace {

constexpr std::string_view kCookiePrefix = "hadoop.auth=";
constexpr std::string_view kSignatureMark = "&s=";

}  // namespace

std::string Sessions::issue(std::string_view user, Time now) {
  if (!key_) key_ = security::MasterKey::generate();
  const std::string name = percent_encode(user);
  const std::string claim =
      "u=" + name + "&p=" + name + "&t=simple&e=" + std::to_string((now + kValidity).time_since_epoch().count());
  return std::string(kCookiePrefix) + '"' + claim + std::string(kSignatureMark) +
         percent_encode(key_->sign(claim).view()) + "\"; Path=/; HttpOnly; SameSite=Lax";
}

std::optional<std::string> Sessions::user_of(const net::HttpRequest& request, Time now) const {
  for (const std::string& cookie : split_list(net::find_header(request.headers, "Cookie").value_or(""), ";")) {
    if (!cookie.starts_with(kCookiePrefix)) continue;
    if (auto user = verify(std::string_view(cookie).substr(kCookiePrefix.size()), now)) return user;
  }
  return std::nullopt;
}

std::optional<std::string> Sessions::verify(std::string_view cookie, Time now) const {
  if (cookie.size() >= 2 && cookie.starts_with('"') && cookie.ends_with('"')) {
    cookie = cookie.substr(1, cookie.size() - 2);
  }
  const std::size_t mark = cookie.rfind(kSignatureMark);
  if (!key_ || mark == std::string_view::npos) return std::nullopt;
  const std::string_view claim = cookie.substr(0, mark);
  const std::string given = percent_decode(cookie.substr(mark + kSignatureMark.size())).value_or("");
  if (!security::secrets_match(given, key_->sign(claim).view())) {
    return std::nullopt;
  }
  const std::vector<std::string_view> parts = split(claim, '&');
  if (Time(Duration(parse_whole_number(parts.back().substr(2)).value_or(0))) < now) return std::nullopt;
  return percent_decode(parts.front().substr(2));
}

}  // namespace bobbin::webapp

#include "webapp/page/assets.h"

#include <algorithm>

#include "scheduler/model/text.h"
#include "webapp/http/call.h"
#include "webapp/page/page.h"

namespace bobbin::webapp {
namespace {

std::string_view media_type_of(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript;charset=utf-8";
  if (name.ends_with(".css")) return "text/css;charset=utf-8";
  if (name.ends_with(".svg")) return "image/svg+xml";
  return "text/html;charset=utf-8";
}

Outcome send_asset(Call& call, std::string_view name) {
  const auto asset = std::ranges::find(assets(), name, &Asset::name);
  if (asset == assets().end()) return Failure{kNotFound, "There is no file " + quote(name) + "."};
  // Trusted types make the browser refuse any string as markup, so users' text can only ever be text.
  call.add_header("Content-Security-Policy",
                  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
                  "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'");
  return call.send_text(media_type_of(name), std::string(asset->text));
}

}  // namespace

Outcome get_page(Call& call) { return send_asset(call, "index.html"); }
Outcome get_asset(Call& call) { return send_asset(call, call.parameters.front()); }
Outcome redirect_to_page(Call& call) { return call.redirect("/cluster"); }

}  // namespace bobbin::webapp

#include "webapp/http/target.h"

#include <boost/url/encode.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "scheduler/model/text.h"

namespace bobbin::webapp {

std::string percent_encode(std::string_view text) { return boost::urls::encode(text, boost::urls::unreserved_chars); }

std::optional<std::string> percent_decode(std::string_view text, bool plus_is_space) {
  const auto encoded = boost::urls::make_pct_string_view(text);
  if (!encoded) return std::nullopt;
  boost::urls::encoding_opts options;
  options.space_as_plus = plus_is_space;
  return encoded->decode(options);
}

// Not a URL parser's job: those refuse the brackets, bars and quotes that people leave unescaped in queries.
OrFailure<Target> Target::parse(std::string_view target) {
  const Failure malformed{kBadRequest, "In the address, each % must be followed by two hexadecimal digits."};
  const std::size_t mark = target.find('?');
  Target parsed;
  for (const std::string_view segment : split(target.substr(0, mark), '/')) {
    std::optional<std::string> decoded = percent_decode(segment);
    if (!decoded) return malformed;
    if (!decoded->empty()) parsed.segments_.push_back(std::move(*decoded));
  }
  if (mark == std::string_view::npos) return parsed;
  for (const std::string_view parameter : split(target.substr(mark + 1), '&')) {
    const std::size_t equals = parameter.find('=');
    if (equals == std::string_view::npos) continue;
    std::optional<std::string> name = percent_decode(parameter.substr(0, equals), true);
    std::optional<std::string> value = percent_decode(parameter.substr(equals + 1), true);
    if (!name || !value) return malformed;
    if (!value->empty()) parsed.query_.emplace_back(std::move(*name), std::move(*value));
  }
  return parsed;
}

std::optional<std::string_view> Target::value(std::string_view name) const {
  for (const auto& [key, text] : query_) {
    if (key == name) return text;
  }
  return std::nullopt;
}

std::vector<std::string> Target::list(std::string_view name) const {
  std::vector<std::string> items;
  for (const auto& [key, text] : query_) {
    if (key != name) continue;
    for (std::string& item : split_list(text, ",")) items.push_back(std::move(item));
  }
  return items;
}

}  // namespace bobbin::webapp

#include "webapp/http/negotiation.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <initializer_list>

#include "scheduler/model/text.h"

namespace bobbin::webapp {
namespace {

/// The weight that a header such as Accept gives to the first of `names` that it lists; 0 if it lists none.
float weight_of(std::string_view header, std::initializer_list<std::string_view> names) {
  const std::vector<std::string> choices = split_list(to_lower(header), ",");
  for (const std::string_view name : names) {
    for (const std::string& choice : choices) {
      const std::vector<std::string> parts = split_list(choice, ";");
      if (parts.empty() || parts.front() != name) continue;
      float weight = 1;
      for (const std::string& part : parts) {
        if (part.starts_with("q=")) std::from_chars(part.data() + 2, part.data() + part.size(), weight);
      }
      return weight;
    }
  }
  return 0;
}

}  // namespace

std::optional<Format> accepted_format(const net::HttpRequest& request) {
  const std::string_view accept = trim(net::find_header(request.headers, "Accept").value_or(""));
  if (accept.empty()) return Format::kJson;
  const float json = weight_of(accept, {"application/json", "application/*", "*/*"});
  const float xml = weight_of(accept, {"application/xml", "text/xml", "application/*", "*/*"});
  // A type that is named beats a wildcard of the same weight.
  const bool only_xml_named =
      weight_of(accept, {"application/xml", "text/xml"}) > 0 && weight_of(accept, {"application/json"}) == 0;
  if (xml > json || (xml == json && only_xml_named)) return Format::kXml;
  if (json > 0) return Format::kJson;
  return std::nullopt;
}

std::optional<Format> body_format(const net::HttpRequest& request) {
  const std::optional<std::string_view> type = net::find_header(request.headers, "Content-Type");
  if (!type) return trim(request.body).starts_with('<') ? Format::kXml : Format::kJson;
  if (weight_of(*type, {"application/json"}) > 0) return Format::kJson;
  if (weight_of(*type, {"application/xml", "text/xml"}) > 0) return Format::kXml;
  return std::nullopt;
}

std::string_view content_type(Format format) {
  return format == Format::kJson ? "application/json;charset=utf-8" : "application/xml;charset=utf-8";
}

bool accepts_gzip(const net::HttpRequest& request) {
  return weight_of(net::find_header(request.headers, "Accept-Encoding").value_or(""), {"gzip", "*"}) > 0;
}

void gzip(net::HttpResponse& response) {
  constexpr std::size_t kSmallest = 4096;
  constexpr int kGzipWindow = 16 + MAX_WBITS;
  constexpr int kDefaultMemory = 8;
  z_stream stream{};
  if (response.body.size() < kSmallest || response.body.size() > UINT32_MAX ||
      deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kGzipWindow, kDefaultMemory, Z_DEFAULT_STRATEGY) != Z_OK) {
    return;
  }
  stream.next_in = reinterpret_cast<const Bytef*>(response.body.data());
  stream.avail_in = static_cast<uInt>(response.body.size());
  std::string packed;
  for (int status = Z_OK; status == Z_OK;) {
    std::array<char, std::size_t{64} << 10> piece;
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = deflate(&stream, Z_FINISH);
    packed.append(piece.data(), piece.size() - stream.avail_out);
  }
  deflateEnd(&stream);
  response.body = std::move(packed);
  response.headers.emplace_back("Content-Encoding", "gzip");
}

}  // namespace bobbin::webapp

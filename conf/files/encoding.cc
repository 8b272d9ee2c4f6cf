#include "conf/files/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

constexpr std::pair<std::string_view, std::string_view> kByteOrderMarks[] = {
    {"\xEF\xBB\xBF", "UTF-8"}, {{"\xFF\xFE\0\0", 4}, "UTF-32LE"}, {{"\0\0\xFE\xFF", 4}, "UTF-32BE"},
    {"\xFF\xFE", "UTF-16LE"},  {"\xFE\xFF", "UTF-16BE"},
};

Result<std::string, Problem> to_utf8(std::string_view bytes, const std::string& encoding, const std::string& file) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    return Problem{.origin = {file, 1}, .message = "the encoding " + quote(encoding) + " is unknown; use UTF-8"};
  }
  std::string text(bytes.size() * 3, '\0');
  char* input = const_cast<char*>(bytes.data());  // iconv only reads it.
  char* output = text.data();
  std::size_t input_left = bytes.size();
  std::size_t output_left = text.size();
  iconv(converter, &input, &input_left, &output, &output_left);
  iconv_close(converter);
  text.resize(text.size() - output_left);
  if (input_left == 0) return text;
  return Problem{.origin = {file, line_at(text, text.size())},
                 .message = "this line is not valid " + encoding + "; save the file as UTF-8"};
}

void unify_line_ends(std::string& text) {
  if (text.find('\r') == std::string::npos) return;
  const auto crlf = [](char first, char second) { return first == '\r' && second == '\n'; };
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!crlf(text[at], text[at + 1])) text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
}

}  // namespace

Result<std::string, Problem> decode_text(std::string_view bytes, std::string_view encoding, const std::string& file) {
  for (const auto& [mark, marked_encoding] : kByteOrderMarks) {
    if (!bytes.starts_with(mark)) continue;
    bytes.remove_prefix(mark.size());
    encoding = marked_encoding;
    break;
  }
  const auto beyond_ascii = [](char byte) { return (byte & 0x80) != 0; };
  const bool ready = encoding.empty() || (to_lower(encoding) == "utf-8" && !holds_byte(bytes, beyond_ascii));
  Result<std::string, Problem> text = ready ? std::string(bytes) : to_utf8(bytes, std::string(encoding), file);
  if (text) unify_line_ends(*text);
  return text;
}

int line_at(std::string_view text, std::size_t offset) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
}

}  // namespace bobbin::conf

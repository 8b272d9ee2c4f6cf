#include "webapp/format/escape.h"

#include <algorithm>
#include <boost/locale/utf.hpp>

namespace bobbin::webapp {
namespace {

constexpr std::string_view kReplacement = "\xEF\xBF\xBD";

/// Copies the character that starts `text`, which is not ASCII, and gives its length.
std::size_t append_wide_character(std::string& out, std::string_view text) {
  namespace utf = boost::locale::utf;
  const char* end = text.data();
  const utf::code_point point = utf::utf_traits<char>::decode(end, text.data() + text.size());
  if (point == utf::illegal || point == utf::incomplete) {
    out += kReplacement;
    return 1;
  }
  const auto length = static_cast<std::size_t>(end - text.data());
  const bool is_character = point != 0xFFFE && point != 0xFFFF;
  out += is_character ? text.substr(0, length) : kReplacement;
  return length;
}

/// `escape(character)` sees every control character and every one of `Special`.
template <unsigned char... Special, typename Escape>
void append_escaped(std::string& out, std::string_view text, const Escape& escape) {
  const auto needs_care = [](unsigned char byte) { return byte < 0x20 || byte >= 0x80 || ((byte == Special) || ...); };
  while (true) {
    const auto plain = static_cast<std::size_t>(std::find_if(text.begin(), text.end(), needs_care) - text.begin());
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) return;
    if (static_cast<unsigned char>(text.front()) >= 0x80) {
      text.remove_prefix(append_wide_character(out, text));
    } else {
      escape(text.front());
      text.remove_prefix(1);
    }
  }
}

}  // namespace

void append_json_text(std::string& out, std::string_view text) {
  append_escaped<'"', '\\'>(out, text, [&](char character) {
    constexpr std::string_view kHex = "0123456789abcdef";
    if (character == '\n') {
      out += "\\n";
    } else if (character < 0x20) {
      out += {'\\', 'u', '0', '0', kHex[character >> 4], kHex[character & 15]};
    } else {
      out += {'\\', character};
    }
  });
}

void append_xml_text(std::string& out, std::string_view text) {
  append_escaped<'<', '>', '&'>(out, text, [&](char character) {
    switch (character) {
      case '<':
        out += "&lt;";
        break;
      case '>':
        out += "&gt;";
        break;
      case '&':
        out += "&amp;";
        break;
      case '\r':  // A parser would turn it into a line feed.
        out += "&#13;";
        break;
      case '\n':
      case '\t':
        out += character;
        break;
      default:
        out += kReplacement;
    }
  });
}

void append_prometheus_label(std::string& out, std::string_view text) {
  append_escaped<'"', '\\'>(out, text, [&](char character) {
    if (character == '\n' || character >= 0x20) out += '\\';
    out += character == '\n' ? 'n' : character;
  });
}

}  // namespace bobbin::webapp

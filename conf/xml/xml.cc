#include "conf/xml/xml.h"

#include <algorithm>
#include <boost/nowide/utf/utf.hpp>
#include <charconv>
#include <iterator>
#include <memory>
#include <optional>
#include <rapidxml/rapidxml.hpp>
#include <span>

#include "conf/files/encoding.h"
#include "conf/xml/markup_check.h"
#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

using XmlStep = std::optional<Problem>;
using RapidNode = rapidxml::xml_node<>;

/// What a document shares with the entities in it.
struct XmlContext {
  const Files* files = nullptr;
  TextMap<XmlEntity> entities;
  std::size_t entity_budget = kMaxEntityBytes;
};

/// As XML's own rules find it, for a document without a byte order mark.
std::string_view declared_encoding(std::string_view bytes) {
  if (bytes.starts_with(std::string_view("<\0", 2))) return "UTF-16LE";
  if (bytes.starts_with(std::string_view("\0<", 2))) return "UTF-16BE";
  const std::string_view declaration = bytes.starts_with("<?xml") ? bytes.substr(0, bytes.find("?>")) : "";
  const std::size_t start = declaration.find_first_of("\"'", declaration.find("encoding"));
  if (start == std::string_view::npos) return "UTF-8";
  return declaration.substr(start + 1, declaration.find(declaration[start], start + 1) - start - 1);
}

std::string_view local_name(const rapidxml::xml_base<>& node) {
  const std::string_view name(node.name(), node.name_size());
  return name.substr(name.find(':') + 1);
}

/// The character that "amp", "#38" or "#x26" stands for, if XML allows it.
std::optional<char32_t> referenced_character(std::string_view name) {
  static constexpr std::pair<std::string_view, char32_t> kNamed[] = {
      {"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}};
  for (const auto& [known, character] : kNamed) {
    if (name == known) return character;
  }
  if (!name.starts_with('#')) return std::nullopt;
  const bool hexadecimal = name.starts_with("#x");
  name.remove_prefix(hexadecimal ? 2 : 1);
  uint32_t code = 0;
  if (std::from_chars(name.data(), name.data() + name.size(), code, hexadecimal ? 16 : 10).ptr != name.end()) return {};
  const bool control = code < ' ' && code != '\t' && code != '\n' && code != '\r';
  if (control || !boost::nowide::utf::is_valid_codepoint(code)) return std::nullopt;
  return code;
}

/// Turns one text, a document or an entity's replacement, into elements.
class XmlBuilder {
 public:
  /// `depth` counts the elements and entities around the text. An entity's elements all get the line that refers to it.
  XmlBuilder(XmlContext& context, std::string text, const std::string& file, std::size_t depth, int fixed_line)
      : context_(context), text_(std::move(text)), file_(file), depth_(depth), fixed_line_(fixed_line) {}

  XmlStep build(XmlElement& root) {
    Result<TextMap<XmlEntity>, XmlFault> entities = check_markup(text_, depth_);
    if (!entities) return fault(&text_[entities.error().offset], entities.error().message);
    if (fixed_line_ == 0) context_.entities = std::move(*entities);

    const auto document = std::make_unique<rapidxml::xml_document<>>();
    try {
      document->parse<rapidxml::parse_non_destructive | rapidxml::parse_comment_nodes>(text_.data());
    } catch (const rapidxml::parse_error& error) {
      return fault(error.where<char>(), std::string("malformed XML: ") + error.what());
    }
    const RapidNode* node = document->first_node();
    while (node->type() != rapidxml::node_element) node = node->next_sibling();
    return element(*node, root);
  }

 private:
  /// Places are asked for in ascending order, so that lines are counted only once.
  int line_of(const char* place) {
    if (fixed_line_ > 0) return fixed_line_;
    const std::size_t offset = place - text_.data();
    for (; line_end_ < offset; line_end_ = text_.find('\n', line_end_ + 1)) ++line_;
    return line_;
  }

  Problem fault(const char* place, std::string message) {
    return {.origin = {file_, line_of(place)}, .message = std::move(message)};
  }

  XmlStep element(const RapidNode& node, XmlElement& built) {
    built.name = local_name(node);
    built.line = line_of(node.name());
    const char* tag_end = node.name() + node.name_size();
    for (const auto* each = node.first_attribute(); each != nullptr; each = each->next_attribute()) {
      if (XmlStep step = attribute(*each, built)) return step;
      tag_end = each->value() + each->value_size();
    }
    while (*tag_end != '>') ++tag_end;
    if (tag_end[-1] != '/') keep_blanks(tag_end + 1, built);

    std::size_t children = 0;
    for (const RapidNode* child = node.first_node(); child != nullptr; child = child->next_sibling()) {
      children += child->type() == rapidxml::node_element ? 1 : 0;
    }
    built.children.reserve(children);
    ++depth_;
    for (const RapidNode* child = node.first_node(); child != nullptr; child = child->next_sibling()) {
      if (XmlStep step = content(*child, built)) return step;
    }
    --depth_;
    return std::nullopt;
  }

  /// Tabs and line ends in a value count as spaces, unless they are written as references.
  XmlStep attribute(const rapidxml::xml_attribute<>& node, XmlElement& owner) {
    const std::span<char> raw(node.value(), node.value_size());
    line_of(raw.data() + raw.size());  // Counts the line ends before they go.
    std::ranges::replace_if(raw, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
    XmlElement value;
    if (XmlStep step = characters({raw.data(), raw.size()}, value)) return step;
    owner.attributes.emplace_back(local_name(node), std::move(value.text));
    return std::nullopt;
  }

  XmlStep content(const RapidNode& node, XmlElement& parent) {
    const std::string_view value(node.value(), node.value_size());
    if (node.type() == rapidxml::node_element) return element(node, parent.children.emplace_back());
    if (node.type() == rapidxml::node_data) return characters(value, parent);
    if (node.type() == rapidxml::node_cdata) parent.text += value;
    keep_blanks(value.end() + 3, parent);  // After "]]>" or "-->".
    return std::nullopt;
  }

  /// RapidXML drops text that is all blank, but a value of one space is the ACL that allows nobody.
  void keep_blanks(const char* place, XmlElement& parent) const {
    const std::size_t start = place - text_.data();
    std::size_t end = start;
    while (is_xml_blank(text_[end])) ++end;
    if (end > start && text_[end] == '<') parent.text.append(text_, start, end - start);
  }

  /// RapidXML lets unknown references through as text, so they are replaced here.
  XmlStep characters(std::string_view raw, XmlElement& parent) {
    for (std::size_t start = raw.find('&'); start != std::string_view::npos; start = raw.find('&')) {
      parent.text += raw.substr(0, start);
      raw.remove_prefix(start);
      const std::size_t end = raw.find_first_of("; \n&", 1);
      if (end == std::string_view::npos || raw[end] != ';') return fault(raw.begin(), "a lone '&' is written '&amp;'");
      const std::string_view name = raw.substr(1, end - 1);
      if (const std::optional<char32_t> character = referenced_character(name)) {
        boost::nowide::utf::utf_traits<char>::encode(*character, std::back_inserter(parent.text));
      } else if (XmlStep step = entity(name, parent)) {
        return step;
      }
      raw.remove_prefix(end + 1);
    }
    parent.text += raw;
    return std::nullopt;
  }

  XmlStep entity(std::string_view name, XmlElement& parent) {
    const std::string reference = quote(std::string("&").append(name).append(";"));
    const auto declared = context_.entities.find(name);
    if (declared == context_.entities.end()) {
      return fault(name.begin(), reference + " is no character of XML and no declared entity; write '&' as '&amp;'");
    }
    if (depth_ + 1 >= kMaxXmlDepth) return fault(name.begin(), reference + " refers to itself, or is nested too deep");
    const Result<std::string, Problem> text = replacement(declared->second, name.begin());
    if (!text) return text.error();
    // Every use has a price, so that empty entities cannot multiply for free.
    const std::size_t cost = text->size() + 64;
    if (cost > context_.entity_budget) {
      return fault(name.begin(), "entities stand for more than " + std::to_string(kMaxEntityBytes >> 20) + " MiB");
    }
    context_.entity_budget -= cost;

    XmlElement fragment;
    XmlBuilder builder(context_, "<entity>" + *text + "</entity>", file_, depth_, line_of(name.begin()));
    if (XmlStep step = builder.build(fragment)) {
      if (fixed_line_ == 0) step->message.insert(0, "in " + reference + ": ");
      return step;
    }
    parent.text += fragment.text;
    std::ranges::move(fragment.children, std::back_inserter(parent.children));
    return std::nullopt;
  }

  Result<std::string, Problem> replacement(const XmlEntity& entity, const char* place) {
    if (!entity.external) return entity.value;
    if (context_.files == nullptr) return fault(place, "external entities are not allowed here");
    std::string path;
    const Result<std::string, FileError> bytes = context_.files->read_referenced(entity.value, file_, path);
    if (!bytes) return fault(place, bytes.error().message);
    Result<std::string, Problem> text = decode_xml(*bytes, path);
    if (text && text->starts_with("<?xml ") && text->find("?>") != std::string::npos)
      text->erase(0, text->find("?>") + 2);
    return text;
  }

  XmlContext& context_;
  std::string text_;
  const std::string& file_;
  std::size_t depth_;
  int fixed_line_;
  int line_ = 1;
  std::size_t line_end_ = text_.find('\n');
};

}  // namespace

const std::string* XmlElement::attribute(std::string_view attribute_name) const {
  const auto found = std::ranges::find(attributes, attribute_name, &std::pair<std::string, std::string>::first);
  return found == attributes.end() ? nullptr : &found->second;
}

const XmlElement* XmlElement::child(std::string_view child_name) const {
  const auto found = std::ranges::find(children, child_name, &XmlElement::name);
  return found == children.end() ? nullptr : &*found;
}

Result<std::string, Problem> decode_xml(std::string_view bytes, const std::string& file) {
  return decode_text(bytes, declared_encoding(bytes), file);
}

Result<XmlElement, Problem> parse_xml(std::string_view bytes, const std::string& file, const Files* files) {
  Result<std::string, Problem> text = decode_xml(bytes, file);
  if (!text) return text.error();
  XmlContext context{.files = files};
  XmlElement root;
  if (XmlStep step = XmlBuilder(context, std::move(*text), file, 0, 0).build(root)) return std::move(*step);
  return root;
}

}  // namespace bobbin::conf

#include "conf/xml/markup_check.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "conf/files/encoding.h"
#include "conf/xml/xml.h"
#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

bool starts_xml_name(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' || (letter & 0x80) != 0;
}

bool continues_xml_name(char letter) {
  return starts_xml_name(letter) || (letter >= '0' && letter <= '9') || letter == '-' || letter == '.' || letter == ':';
}

/// One pass over the markup. Each step starts at `at_`, moves past what it has checked, and gives any fault.
class MarkupCheck {
 public:
  using Step = std::optional<XmlFault>;

  MarkupCheck(std::string& text, std::size_t depth) : buffer_(text), text_(text), outer_depth_(depth) {}

  Result<TextMap<XmlEntity>, XmlFault> run() {
    const auto control = [](char letter) { return (letter & 0xE0) == 0 && letter != '\n' && letter != '\t'; };
    if (holds_byte(text_, control)) {
      const auto* found = std::ranges::find_if(text_, control);
      return XmlFault{offset_of(found), "XML does not allow the control character " + quote({found, 1})};
    }
    for (std::size_t nodes = 0; at_ < text_.size();) {
      if (text_[at_] == '<' && ++nodes > kMaxXmlNodes)
        return fault("there are more than " + std::to_string(kMaxXmlNodes) + " tags");
      if (Step step = text_[at_] == '<' ? markup() : characters()) return std::move(*step);
    }
    if (!open_.empty()) return XmlFault{offset_of(open_.back().begin()), tag(open_.back()) + " is never closed"};
    if (!has_root_) return XmlFault{0, "there is no root element"};
    return std::move(entities_);
  }

 private:
  static std::string tag(std::string_view name, const char* opening = "<") {
    return quote(std::string(opening).append(name).append(">"));
  }
  std::size_t offset_of(const char* place) const { return place - text_.data(); }
  XmlFault fault(std::string message) const { return {at_, std::move(message)}; }
  bool sees(std::string_view expected) const { return text_.substr(at_).starts_with(expected); }
  void skip_blanks() {
    while (at_ < text_.size() && is_xml_blank(text_[at_])) ++at_;
  }

  std::string_view name() {
    const std::string_view rest = text_.substr(at_);
    if (rest.empty() || !starts_xml_name(rest.front())) return {};
    const std::string_view found(rest.begin(), std::find_if_not(rest.begin(), rest.end(), continues_xml_name));
    at_ += found.size();
    return found;
  }

  std::optional<std::string_view> literal() {
    if (!sees("\"") && !sees("'")) return std::nullopt;
    const std::size_t end = text_.find(text_[at_], at_ + 1);
    if (end == std::string_view::npos) return std::nullopt;
    const std::size_t start = std::exchange(at_, end + 1) + 1;
    return text_.substr(start, end - start);
  }

  Step skip_past(std::size_t opening, std::string_view closing, const std::string& what) {
    const std::size_t end = text_.find(closing, at_ + opening);
    if (end == std::string_view::npos) return fault(what + " is never closed with " + quote(closing));
    at_ = end + closing.size();
    return std::nullopt;
  }

  Step characters() {
    const std::string_view run = text_.substr(at_, text_.find('<', at_) - at_);
    if (open_.empty() && !trim(run).empty()) {
      return XmlFault{offset_of(trim(run).begin()), "the text " + quote(trim(run)) + " is outside the root element"};
    }
    at_ += run.size();
    return std::nullopt;
  }

  Step markup() {
    if (sees("</")) return end_tag();
    if (sees("<?")) return instruction();
    if (!sees("<!")) return start_tag();
    if (sees("<!--")) return comment();
    if (sees("<![CDATA[") && !open_.empty()) return skip_past(9, "]]>", "this CDATA section");
    if (sees("<!DOCTYPE") && !has_root_) return doctype();
    return fault("'<!' starts nothing that may stand here; a comment starts with '<!--'");
  }

  Step comment() {
    if (Step step = skip_past(4, "--", "this comment")) return step;
    if (!sees(">")) return fault("a comment may not hold '--'; it ends with '-->'");
    ++at_;
    return std::nullopt;
  }

  Step instruction() {
    const std::size_t start = std::exchange(at_, at_ + 2);
    if (to_lower(name()) == "xml" && start > 0) {
      return fault("the XML declaration must be the very first thing in the file; remove it or what is before it");
    }
    return skip_past(0, "?>", "this processing instruction");
  }

  Step start_tag() {
    ++at_;
    const std::string_view element = name();
    if (element.empty()) return fault("'<' starts no tag here; in text, write it as '&lt;'");
    if (open_.empty() && std::exchange(has_root_, true)) {
      return fault(tag(element) + " is a second root element; move it into the first");
    }
    if (open_.size() + outer_depth_ >= kMaxXmlDepth) {
      return fault("elements are nested more than " + std::to_string(kMaxXmlDepth) +
                   " deep; is a closing tag missing?");
    }
    if (Step step = attributes(element)) return step;
    if (sees(">")) open_.push_back(element);
    at_ += sees(">") ? 1 : 2;
    return std::nullopt;
  }

  Step attributes(std::string_view element) {
    std::vector<std::string_view> seen;
    for (skip_blanks(); !sees(">") && !sees("/>"); skip_blanks()) {
      const std::string_view attribute = name();
      skip_blanks();
      if (attribute.empty() || !sees("="))
        return fault(tag(element) + " needs a '>', or an attribute as name=\"value\"");
      ++at_;
      skip_blanks();
      const std::size_t start = at_;
      const std::optional<std::string_view> value = literal();
      if (!value || value->find('<') != std::string_view::npos) {
        return XmlFault{start, "the value of " + quote(attribute) + " needs straight quotes around it, and no '<'"};
      }
      if (std::ranges::find(seen, attribute) != seen.end()) return fault(quote(attribute) + " is given twice");
      if (seen.size() == kMaxXmlAttributes) {
        return fault(tag(element) + " has more than " + std::to_string(kMaxXmlAttributes) + " attributes");
      }
      seen.push_back(attribute);
    }
    return std::nullopt;
  }

  Step end_tag() {
    at_ += 2;
    const std::string_view element = name();
    if (open_.empty()) return fault(tag(element, "</") + " closes nothing");
    if (element != open_.back()) {
      return fault(tag(element, "</") + " does not close " + tag(open_.back()) + ", which was opened on line " +
                   std::to_string(line_at(text_, offset_of(open_.back().begin()))));
    }
    skip_blanks();
    if (!sees(">")) return XmlFault{offset_of(element.begin()), tag(element, "</") + " lacks its '>'"};
    ++at_;
    open_.pop_back();
    return std::nullopt;
  }

  /// Of a DOCTYPE only the general entities matter, because nothing is validated against it.
  Step doctype() {
    const std::size_t start = at_++;
    for (bool in_subset = false; in_subset || !sees(">");) {
      if (at_ == text_.size()) return XmlFault{start, "this DOCTYPE is never closed"};
      if (sees("<!--") || sees("<!ENTITY")) {
        if (Step step = sees("<!--") ? comment() : entity()) return step;
      } else if (!literal()) {
        if (sees("[") || sees("]")) in_subset = sees("[");
        ++at_;
      }
    }
    ++at_;
    std::replace_if(&buffer_[start], &buffer_[at_], [](char letter) { return letter != '\n'; }, ' ');
    return std::nullopt;
  }

  Step entity() {
    at_ += 8;
    skip_blanks();
    if (sees("%")) return std::nullopt;
    const std::string_view entity_name = name();
    skip_blanks();
    const std::string_view kind = name();
    skip_blanks();
    if (kind == "PUBLIC" && literal()) skip_blanks();
    const std::optional<std::string_view> value = literal();
    if (entity_name.empty() || !value) return fault("an entity is declared as <!ENTITY name \"text\">");
    entities_.try_emplace(std::string(entity_name), XmlEntity{std::string(*value), !kind.empty()});
    return std::nullopt;
  }

  std::string& buffer_;
  std::string_view text_;
  std::size_t outer_depth_;
  std::size_t at_ = 0;
  std::vector<std::string_view> open_;
  bool has_root_ = false;
  TextMap<XmlEntity> entities_;
};

}  // namespace

Result<TextMap<XmlEntity>, XmlFault> check_markup(std::string& text, std::size_t depth) {
  return MarkupCheck(text, depth).run();
}

}  // namespace bobbin::conf

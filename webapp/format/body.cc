#include "webapp/format/body.h"

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "scheduler/model/text.h"
#include "webapp/format/numbers.h"

namespace bobbin::webapp {
namespace {

/// Null in place of an element that stands for JSON's null.
const conf::XmlElement* unless_nil(const conf::XmlElement* element) {
  return element != nullptr && element->attribute("nil") == nullptr ? element : nullptr;
}

/// Turns JSON into elements, within a budget: an array repeats its name for each item, so a small body could
/// otherwise take a great deal of memory.
class ElementBuilder {
 public:
  bool exhausted() const { return bytes_ > kMaxElementBytes; }

  void add(conf::XmlElement& parent, std::string_view name, const boost::json::value& value) {
    if (exhausted()) return;
    if (value.is_array()) {
      for (const auto& item : value.get_array()) add(parent, name, item);
      return;
    }
    bytes_ += sizeof(conf::XmlElement) + name.size();
    conf::XmlElement& element = parent.children.emplace_back();
    element.name = name;
    fill(element, value);
  }

  void fill(conf::XmlElement& element, const boost::json::value& value) {
    if (value.is_object()) {
      for (const auto& member : value.get_object()) add(element, member.key(), member.value());
    } else if (value.is_null()) {
      element.attributes.emplace_back("nil", "true");
    } else if (value.is_string()) {
      element.text = std::string_view(value.get_string());
    } else if (value.is_double()) {
      element.text = decimal(value.get_double());
    } else {
      element.text = boost::json::serialize(value);
    }
  }

 private:
  static constexpr std::size_t kMaxElementBytes = std::size_t{32} << 20;
  std::size_t bytes_ = 0;
};

Result<conf::XmlElement> parse_json_body(std::string_view bytes, std::string_view root) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  boost::system::error_code error;
  const boost::json::value document = boost::json::parse(bytes, error);
  if (error) return Error{ErrorCode::kBadArgument, "The body is not JSON: " + error.message() + "."};
  if (!document.is_object()) return Error{ErrorCode::kBadArgument, "The body must be a JSON object."};

  const boost::json::value* named = document.get_object().if_contains(root);
  const bool wrapped = named != nullptr && named->is_object() && document.get_object().size() == 1;
  conf::XmlElement element{.name = std::string(root)};
  ElementBuilder builder;
  builder.fill(element, wrapped ? *named : document);
  if (builder.exhausted()) return Error{ErrorCode::kBadArgument, "The body holds too many values."};
  return element;
}

}  // namespace

Result<conf::XmlElement> parse_body(std::string_view bytes, Format format, std::string_view root) {
  if (format == Format::kJson) return parse_json_body(bytes, root);
  auto element = conf::parse_xml(bytes, "body");
  if (!element) return Error{ErrorCode::kBadArgument, to_string(element.error())};
  if (element->name != root) {
    return Error{ErrorCode::kBadArgument,
                 "The body's root must be <" + std::string(root) + ">, not " + quote(element->name) + "."};
  }
  return std::move(*element);
}

Fields Fields::operator[](std::string_view name) const {
  return {element_ != nullptr ? unless_nil(element_->child(name)) : nullptr, *fault_};
}

std::vector<Fields> Fields::all(std::string_view name) const {
  std::vector<Fields> found;
  if (element_ == nullptr) return found;
  for (const conf::XmlElement& child : element_->children) {
    if (child.name == name && unless_nil(&child) != nullptr) found.emplace_back(&child, *fault_);
  }
  return found;
}

std::vector<std::pair<std::string, Fields>> Fields::entries() const {
  std::vector<std::pair<std::string, Fields>> found;
  if (element_ == nullptr) return found;
  if (!trim(element_->text).empty()) reject("a map");
  for (const conf::XmlElement& child : element_->children) {
    const Fields entry(unless_nil(&child), *fault_);
    if (child.name != "entry") {
      found.emplace_back(child.name, entry);
    } else if (entry) {
      found.emplace_back(entry.required("key").text().value_or(""), entry["value"]);
    }
  }
  return found;
}

std::optional<std::string> Fields::text() const {
  if (element_ == nullptr) return std::nullopt;
  if (element_->children.empty()) return element_->text;
  reject("a single value");
  return std::nullopt;
}

std::vector<std::string> Fields::texts(std::string_view name) const {
  std::vector<std::string> found;
  if (element_ != nullptr && !trim(element_->text).empty()) reject("an object with " + quote(name) + " in it");
  for (const Fields& child : all(name)) found.push_back(child.text().value_or(""));
  return found;
}

std::optional<bool> Fields::flag() const {
  if (element_ == nullptr) return std::nullopt;
  const std::string word = to_lower(trim(element_->text));
  if (word == "true" || word == "1") return true;
  if (word == "false" || word == "0") return false;
  reject("true or false");
  return std::nullopt;
}

std::optional<int64_t> Fields::whole_number(int64_t bound) const {
  if (element_ == nullptr) return std::nullopt;
  std::string_view digits = trim(element_->text);
  // Languages with one type of number send 1024.0.
  if (digits.ends_with(".0")) digits.remove_suffix(2);
  const std::optional<int64_t> number = parse_whole_number(digits);
  if (number && *number <= bound && *number >= -bound - 1) return number;
  reject("a whole number up to " + std::to_string(bound));
  return std::nullopt;
}

Fields Fields::required(std::string_view name) const {
  const Fields child = (*this)[name];
  if (!child && element_ != nullptr && !*fault_) *fault_ = quote(element_->name) + " lacks " + quote(name) + ".";
  return child;
}

void Fields::allow_only(const std::vector<std::string>& names) const {
  if (element_ == nullptr) return;
  for (const conf::XmlElement& child : element_->children) {
    if (*fault_ || std::ranges::find(names, child.name) != names.end()) continue;
    *fault_ = quote(child.name).append(" is not one of ").append(join(names, ", ")).append(".");
  }
}

void Fields::reject(std::string_view expected) const {
  if (element_ == nullptr || *fault_) return;
  *fault_ = quote(element_->name) + " must be " + std::string(expected);
  **fault_ += element_->children.empty() ? ", not " + quote(element_->text) + "." : ".";
}

}  // namespace bobbin::webapp

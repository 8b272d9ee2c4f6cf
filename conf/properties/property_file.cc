#include "conf/properties/property_file.h"

#include <algorithm>
#include <utility>

#include "conf/xml/xml.h"
#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

using namespace std::string_view_literals;

/// Hadoop looks for its elements at any depth and under any root, and so does this.
class PropertyCollector {
 public:
  PropertyCollector(const Files& files, Problems& problems) : files_(files), problems_(problems) {}

  PropertyFile collect(const std::string& path, bool required) {
    const Result<std::string, FileError> bytes = files_.read(path);
    result_.exists = bytes || !bytes.error().missing;
    if (bytes) {
      document(*bytes, path);
    } else if (result_.exists || required) {
      fail({}, bytes.error().message);
    }
    return std::move(result_);
  }

 private:
  Origin origin_of(const XmlElement& element) const { return {open_files_.back(), element.line}; }

  void fail(Origin origin, std::string message) {
    result_.complete = false;
    problems_.push_back({.origin = std::move(origin), .message = std::move(message)});
  }

  void warn(Origin origin, const std::string& key, std::string message) {
    problems_.push_back({Problem::Severity::kWarning, std::move(origin), key, std::move(message)});
  }

  void document(const std::string& bytes, const std::string& path) {
    bytes_read_ += bytes.size();
    const Result<XmlElement, Problem> root = parse_xml(bytes, path, &files_);
    if (!root) return fail(root.error().origin, root.error().message);
    if (open_files_.empty()) result_.settings.reserve(root->children.size());
    open_files_.emplace_back(path);
    visit(*root, nullptr);
    open_files_.pop_back();
  }

  /// `setting` is the property that the element is in, if any.
  void visit(const XmlElement& element, Setting* setting) {
    if (element.name == "property"sv) return property(element, setting);
    if (element.name == "include"sv) return include(element);
    if (setting != nullptr) {
      field(element, *setting);
    } else if (element.name == "name"sv) {
      warn(origin_of(element), std::string(trim(element.text)), "it is in no <property>, so it sets nothing");
    }
    for (const XmlElement& child : element.children) visit(child, setting);
  }

  void property(const XmlElement& element, Setting* outer) {
    Setting setting{.origin = origin_of(element)};
    if (const std::string* name = element.attribute("name")) setting.key = trim(*name);
    if (const std::string* value = element.attribute("value")) setting.value = *value;
    if (const std::string* word = element.attribute("final")) set_final(*word, setting);
    for (const XmlElement& child : element.children) visit(child, &setting);

    if (outer != nullptr) {
      if (!outer->key.empty() && outer->key != setting.key) {
        warn(outer->origin, outer->key, "it sets nothing, because another <property> starts inside it");
      }
      *outer = setting;
    }
    if (!setting.key.empty()) {
      result_.settings.push_back(std::move(setting));
    } else if (setting.value) {
      warn(setting.origin, "", "this <property> has no <name>, so it sets nothing");
    }
  }

  void field(const XmlElement& element, Setting& setting) {
    if (element.name == "value"sv && !element.children.empty()) {
      warn(setting.origin, setting.key, "the elements inside its <value> are left out; write '<' as '&lt;'");
    }
    if (element.text.empty()) return;
    if (element.name == "name"sv) {
      if (!setting.key.empty()) warn(setting.origin, setting.key, "it sets nothing, because a second <name> follows");
      setting.key = trim(element.text);
      setting.origin.line = element.line;
    } else if (element.name == "value"sv) {
      setting.value = element.text;
    } else if (element.name == "final"sv) {
      set_final(element.text, setting);
    }
  }

  void set_final(const std::string& word, Setting& setting) {
    setting.is_final = word == "true";
    if (!setting.is_final && to_lower(trim(word)) == "true") {
      warn(setting.origin, setting.key, "it is not final: that takes exactly 'true', not " + quote(word));
    }
  }

  void include(const XmlElement& element) {
    const std::string* href = element.attribute("href");
    if (href == nullptr) return warn(origin_of(element), "", "this include has no href, so it includes nothing");
    if (!within_limits(element)) return;
    std::string path;
    const Result<std::string, FileError> bytes = files_.read_referenced(trim(*href), open_files_.back().text(), path);
    const XmlElement* fallback = element.child("fallback");
    if (!bytes && bytes.error().missing && fallback != nullptr) return visit(*fallback, nullptr);
    if (!bytes) {
      const char* remedy = bytes.error().missing ? "; create it, or give the include an <xi:fallback/>" : "";
      return fail(origin_of(element), bytes.error().message + remedy);
    }
    if (std::ranges::find(open_files_, path, &FileName::text) != open_files_.end()) {
      return fail(origin_of(element), quote(path) + " includes itself");
    }
    document(*bytes, path);
  }

  bool within_limits(const XmlElement& element) {
    if (over_limit_) return false;
    over_limit_ = ++includes_ > kMaxIncludes || open_files_.size() > kMaxIncludeDepth || bytes_read_ > kMaxFileBytes;
    if (over_limit_) {
      fail(origin_of(element), "includes are limited to " + std::to_string(kMaxIncludes) + " files, " +
                                   std::to_string(kMaxIncludeDepth) + " levels and " +
                                   std::to_string(kMaxFileBytes >> 20) + " MiB");
    }
    return !over_limit_;
  }

  const Files& files_;
  Problems& problems_;
  PropertyFile result_;
  std::vector<FileName> open_files_;
  int includes_ = 0;
  std::size_t bytes_read_ = 0;
  bool over_limit_ = false;
};

}  // namespace

PropertyFile read_property_file(const Files& files, std::string_view name, Problems& problems) {
  return PropertyCollector(files, problems).collect(files.locate(name), false);
}

PropertyFile read_required_property_file(const Files& files, const std::string& path, Problems& problems) {
  return PropertyCollector(files, problems).collect(path, true);
}

}  // namespace bobbin::conf

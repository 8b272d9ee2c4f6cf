#include "conf/yunikorn/yaml.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "conf/files/encoding.h"
#include "scheduler/model/text.h"

namespace bobbin::yunikorn {
namespace {

/// Builds values from the parser's events, where the limits can be held as the text is read.
class YamlBuilder : public YAML::EventHandler {
 public:
  /// The text starts on `first_line` of the file and, unless `has_lines`, stays on it.
  YamlBuilder(const std::string& text, int first_line, bool has_lines)
      : text_(text), first_line_(first_line), has_lines_(has_lines) {}

  std::vector<YamlEntry> build(Findings& findings) {
    try {
      std::istringstream stream(text_);
      YAML::Parser parser(stream);
      for (bool more = true; more;) more = parser.HandleNextDocument(*this);
    } catch (const YAML::Exception& fault) {
      findings.error(line_of(fault.mark), cat("this YAML cannot be read: ", quote(fault.msg), likely_cause()));
      return {};
    }
    return std::move(documents_);
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // The parser takes a stray comma for an endless run of empty documents.
    if (std::exchange(document_start_, mark.pos) == mark.pos) throw YAML::ParserException(mark, "stray punctuation");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { finish({mark, anchor}); }
  void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor, const std::string& text) override {
    const auto start = static_cast<std::size_t>(mark.pos);
    finish({mark, anchor, {.kind = Kind::kText, .text = text, .literal = start < text_.size() && text_[start] == '|'}});
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw YAML::ParserException(mark, "an alias stands inside its own anchor");
    charge(mark, found->second->expanded_bytes);
    check_depth(mark, found->second->height);
    place(mark, found->second);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(mark, anchor, Kind::kList);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open(mark, anchor, Kind::kMap);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  using Kind = YamlValue::Kind;

  struct Draft {
    YAML::Mark mark;
    YAML::anchor_t anchor = YAML::NullAnchor;
    YamlValue value;
    std::set<std::string> keys;
  };

  int line_of(const YAML::Mark& mark) const { return first_line_ + (has_lines_ ? std::max(mark.line, 0) : 0); }

  /// The parser's own words do not point to what editors and web pages put into a file.
  std::string likely_cause() const {
    constexpr std::pair<std::string_view, std::string_view> kCauses[] = {
        {"```", "is a Markdown fence; remove it"},
        {"\t", "has a tab; indent with spaces"},
        {"\xC2\xA0", "has a no-break space; type a plain one"}};
    for (const auto& [sign, cause] : kCauses) {
      const std::size_t at = text_.find(sign);
      if (at == std::string::npos) continue;
      const int line = first_line_ + (has_lines_ ? conf::line_at(text_, at) - 1 : 0);
      return cat(". Line ", std::to_string(line), " ", cause);
    }
    return "";
  }

  void charge(const YAML::Mark& mark, std::size_t bytes) {
    spent_ += bytes;
    if (spent_ > kMaxExpandedBytes) throw YAML::ParserException(mark, "it expands to more than 8 MiB");
  }
  void check_depth(const YAML::Mark& mark, std::size_t height) const {
    if (open_.size() + height > kMaxYamlDepth) throw YAML::ParserException(mark, "it nests more than 128 levels deep");
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor, Kind kind) {
    check_depth(mark, 1);
    open_.push_back({mark, anchor, {.kind = kind, .height = 1}});
  }
  void close() {
    Draft draft = std::move(open_.back());
    open_.pop_back();
    if (draft.keys.contains("<<")) merge(draft);
    finish(std::move(draft));
  }

  /// A map's own keys win over those that it merges in.
  static void merge(Draft& draft) {
    std::vector<YamlEntry>& entries = draft.value.entries;
    const YamlEntry merged = *draft.value.find("<<");
    std::erase_if(entries, [](const YamlEntry& entry) { return entry.key == "<<"; });
    for (const YamlEntry& source : merged->kind == Kind::kList ? merged->entries : std::vector{merged}) {
      if (source->kind != Kind::kMap) throw YAML::ParserException(draft.mark, "<< merges only maps");
      for (const YamlEntry& entry : source->entries) {
        if (draft.keys.insert(entry.key).second) entries.push_back(entry);
      }
    }
  }

  void finish(Draft draft) {
    const std::size_t own_bytes = 16 + draft.value.text.size();
    charge(draft.mark, own_bytes);
    draft.value.expanded_bytes += own_bytes;
    const auto value = std::make_shared<const YamlValue>(std::move(draft.value));
    if (draft.anchor != YAML::NullAnchor) anchors_[draft.anchor] = value;
    place(draft.mark, value);
  }

  void place(const YAML::Mark& mark, const std::shared_ptr<const YamlValue>& value) {
    if (open_.empty()) {
      anchors_.clear();
      documents_.push_back({"", line_of(mark), value});
      return;
    }
    YamlValue& parent = open_.back().value;
    parent.expanded_bytes += value->expanded_bytes;
    parent.height = std::max(parent.height, value->height + 1);
    if (parent.kind == Kind::kList) {
      parent.entries.push_back({"", line_of(mark), value});
    } else if (!parent.entries.empty() && parent.entries.back().value == nullptr) {
      parent.entries.back().value = value;
    } else if (value->height > 0) {
      throw YAML::ParserException(mark, "a key is not plain text; render any template first");
    } else if (open_.back().keys.insert(value->text).second) {
      parent.entries.push_back({value->text, line_of(mark), nullptr});
    } else {
      throw YAML::ParserException(mark, cat("the key ", value->text, " is given twice"));
    }
  }

  const std::string& text_;
  int first_line_;
  bool has_lines_;
  int document_start_ = -1;
  std::size_t spent_ = 0;
  std::vector<Draft> open_;
  std::map<YAML::anchor_t, std::shared_ptr<const YamlValue>> anchors_;
  std::vector<YamlEntry> documents_;
};

}  // namespace

const YamlEntry* YamlValue::find(std::string_view key) const {
  const auto found = std::ranges::find(entries, key, &YamlEntry::key);
  return found == entries.end() ? nullptr : &*found;
}

std::vector<YamlEntry> parse_yaml(const std::string& text, Findings& findings) {
  if (text.size() <= kMaxYamlBytes) return YamlBuilder(text, 1, true).build(findings);
  findings.error(0, "the file is larger than 1 MiB, the most that a ConfigMap holds");
  return {};
}

std::vector<YamlEntry> parse_embedded_yaml(const YamlEntry& holder, Findings& findings) {
  return YamlBuilder(holder->text, holder.line + (holder->literal ? 1 : 0), holder->literal).build(findings);
}

}  // namespace bobbin::yunikorn

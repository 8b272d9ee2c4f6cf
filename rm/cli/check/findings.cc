#include "rm/cli/check/findings.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "conf/properties/property_file.h"
#include "conf/site/secrets.h"
#include "conf/xml/xml.h"
#include "scheduler/model/text.h"

namespace bobbin::cli {
namespace {

constexpr std::size_t kLongestExcerptLine = 200;
/// How far below its name a value is looked for.
constexpr int kLinesToValue = 2;

/// One file, for problems that come in the order of their lines.
class QuotedFile {
 public:
  QuotedFile(const conf::Files& files, const std::string& path, const conf::ServerSpec* server) : server_(server) {
    const Result<std::string, conf::FileError> bytes = files.read(path);
    if (!bytes) return;
    if (Result<std::string, Problem> text = conf::decode_xml(*bytes, path)) text_ = std::move(*text);
    Problems known;
    for (conf::Setting& setting : conf::read_required_property_file(files, path, known).settings) {
      if (setting.origin.file.text() != path) continue;
      values_.insert_or_assign({setting.origin.line, std::move(setting.key)}, std::move(setting.value));
    }
  }

  void complete(Finding& finding) {
    const Problem& problem = finding.problem;
    const int number = problem.origin.line;
    if (problem.key.empty()) {
      // The key of a broken value is on its line or the one before.
      if (hides(line(number - 1)) || hides(line(number))) return;
      return quote_lines(finding, number, number);
    }
    const auto found = values_.find({number, problem.key});
    // The site's own patterns for secrets are only known once it has loaded.
    if (found == values_.end() || hides(problem.key) || (server_ == nullptr && !problem.key.starts_with("yarn.")))
      return;
    finding.value = found->second;
    if (!finding.value || problem.message.find(quote(*finding.value)) != std::string::npos) return;
    for (int last = number; last <= number + kLinesToValue; ++last) {
      if (line(last).find("<value") != std::string_view::npos) return quote_lines(finding, number, last);
      if (line(last).find("</property") != std::string_view::npos) break;
    }
    quote_lines(finding, number, number);
  }

 private:
  bool hides(std::string_view text) const {
    return conf::is_secret(server_ != nullptr ? *server_ : default_server_, text.substr(0, 4 * kLongestExcerptLine));
  }

  /// Steps from the line that was last asked for, and gives no more than shows that a line is too long to quote.
  std::string_view line(int number) {
    if (number < 1) return {};
    for (; number_ > number; --number_) start_ = start_ < 2 ? 0 : text_.rfind('\n', start_ - 2) + 1;
    for (; number_ < number; ++number_) {
      const std::size_t end = text_.find('\n', start_);
      if (end == std::string::npos) return {};
      start_ = end + 1;
    }
    const std::string_view rest = std::string_view(text_).substr(start_, kLongestExcerptLine + 1);
    return rest.substr(0, rest.find('\n'));
  }

  void quote_lines(Finding& finding, int first, int last) {
    for (int number = first; number <= last; ++number) {
      const std::string_view text = line(number);
      if (text.size() > kLongestExcerptLine || hides(text)) return;
      if (!trim(text).empty()) finding.excerpt.push_back({number, std::string(trim(text))});
    }
  }

  const conf::ServerSpec* server_;
  conf::ServerSpec default_server_;
  std::string text_;
  std::map<std::pair<int, std::string>, std::optional<std::string>> values_;
  int number_ = 1;
  std::size_t start_ = 0;
};

}  // namespace

std::vector<Finding> look_up_findings(Problems problems, const conf::Files& files, const conf::ServerSpec* server) {
  std::ranges::stable_sort(problems, {},
                           [](const Problem& each) { return std::tie(each.origin.file.text(), each.origin.line); });
  std::vector<Finding> findings;
  findings.reserve(problems.size());
  std::optional<QuotedFile> file;
  for (Problem& problem : problems) {
    if (!findings.empty() && findings.back().problem.origin.file != problem.origin.file) file.reset();
    Finding& finding = findings.emplace_back(Finding{.problem = std::move(problem)});
    const Origin& origin = finding.problem.origin;
    if (origin.line == 0) continue;
    if (!file) file.emplace(files, origin.file.text(), server);
    file->complete(finding);
  }
  return findings;
}

std::string finding_text(const Finding& finding) {
  constexpr std::size_t kGutter = 6;
  std::string text = printable(to_string(finding.problem)) + "\n";
  for (const Finding::Line& line : finding.excerpt) {
    const std::string number = std::to_string(line.number);
    std::string shown = line.text;
    std::ranges::replace(shown, '\t', ' ');
    text.append(kGutter - std::min(kGutter, number.size()), ' ').append(number).append(" | ");
    text.append(printable(shown)).append("\n");
  }
  return text;
}

}  // namespace bobbin::cli

#include "scheduler/model/problem.h"

#include <algorithm>

namespace bobbin {

const std::string& FileName::text() const {
  static const std::string kNone;
  return path_ ? *path_ : kNone;
}

bool has_errors(const Problems& problems) {
  return std::ranges::find(problems, Problem::Severity::kError, &Problem::severity) != problems.end();
}

std::string to_string(const Problem& problem) {
  std::string text = problem.origin.file.text();
  if (problem.origin.line > 0) text.append(":").append(std::to_string(problem.origin.line));
  if (!text.empty()) text += ": ";
  text += problem.severity == Problem::Severity::kError ? "error: " : "warning: ";
  if (!problem.key.empty()) text += problem.key + ": ";
  return text + problem.message;
}

}  // namespace bobbin

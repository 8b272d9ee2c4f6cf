#pragma once

#include <string>
#include <utility>

#include "scheduler/model/problem.h"

namespace bobbin::yunikorn {

/// What there is to say about the file that is imported. Line 0 is the file as a whole.
struct Findings {
  std::string file;
  Problems problems;

  void error(int line, std::string message) { add(Problem::Severity::kError, line, std::move(message)); }
  void warn(int line, std::string message) { add(Problem::Severity::kWarning, line, std::move(message)); }
  void add(Problem::Severity severity, int line, std::string message) {
    problems.push_back({severity, {file, line}, "", std::move(message)});
  }
  bool failed() const { return has_errors(problems); }
};

/// The pieces, one after another.
template <typename... Pieces>
std::string cat(const Pieces&... pieces) {
  std::string text;
  (text.append(pieces), ...);
  return text;
}

}  // namespace bobbin::yunikorn

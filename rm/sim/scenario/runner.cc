#include "rm/sim/scenario/runner.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <exception>
#include <optional>

#include "rm/sim/scenario/json.h"

namespace bobbin::sim {
namespace {

/// Takes a number with a fraction off the front of the text, if one is there.
std::optional<double> take_decimal(std::string_view& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
  const std::string_view digits(text.begin(), end);
  const std::size_t point = digits.find('.');
  if (error != std::errc() || point == 0 || point >= digits.size() - 1) return std::nullopt;
  text.remove_prefix(digits.size());
  return number;
}

bool same_but_for_rounding(std::string_view expected, std::string_view actual) {
  while (!expected.empty() && !actual.empty()) {
    const std::optional<double> wanted = take_decimal(expected);
    const std::optional<double> found = take_decimal(actual);
    if (wanted && found) {
      if (std::abs(*wanted - *found) > 0.011) return false;
      continue;
    }
    if (wanted || found || expected.front() != actual.front()) return false;
    expected.remove_prefix(1);
    actual.remove_prefix(1);
  }
  return expected.empty() && actual.empty();
}

bool is_left_out(const Step& step, const RunOptions& options) {
  return step.is_report() && (options.decisions_only || options.known_lines.contains(step.line()));
}

}  // namespace

std::vector<StepFailure> run_scenario(std::string_view text, const RunOptions& options) {
  std::vector<StepFailure> failures;
  StepFailure current;
  try {
    const std::vector<Step> steps = parse_scenario(text);
    Player player(options.folder, steps, options.rest, options.door);
    for (const Step& step : steps) {
      if (is_left_out(step, options)) continue;
      current = {step.line(), step.text()};
      const Answer answer = player.run(step);
      if (options.listener) options.listener(step, answer);
      current.explanation = answer_difference(step.expected, answer.lines);
      if (current.explanation.empty()) continue;
      current.explanation.insert(current.explanation.end(), answer.remarks.begin(), answer.remarks.end());
      failures.push_back(current);
      if (!options.all_failures || !step.is_report()) break;
    }
  } catch (const std::exception& fault) {
    current.explanation = {fault.what()};
    failures.push_back(current);
  }
  return failures;
}

Lines answer_difference(const Lines& expected, const Lines& actual) {
  constexpr std::size_t kShown = 400;
  const std::string nothing = "nothing more";
  for (std::size_t index = 0; index < std::max(expected.size(), actual.size()); ++index) {
    const std::string& wanted = index < expected.size() ? expected[index] : nothing;
    const std::string& found = index < actual.size() ? actual[index] : nothing;
    if (wanted.starts_with('{') && found.starts_with('{')) {
      if (const auto difference = json_difference(wanted, found)) return {*difference};
    } else if (!same_but_for_rounding(wanted, found)) {
      return {"expected: " + wanted.substr(0, kShown), "got:      " + found.substr(0, kShown)};
    }
  }
  return {};
}

}  // namespace bobbin::sim

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <boost/nowide/utf/convert.hpp>
#include <filesystem>
#include <iostream>
#include <optional>

#include "rm/cli/check/effective.h"
#include "rm/cli/check/findings.h"
#include "rm/cli/commands/cluster_size.h"
#include "rm/cli/commands/configuration.h"
#include "rm/service/plan/plan.h"
#include "scheduler/advice/advice.h"
#include "scheduler/model/text.h"
#include "scheduler/scheduler.h"

namespace bobbin::cli {
namespace {

constexpr std::string_view kSchedulerFileName = "capacity-scheduler.xml";

void describe_check(po::options_description& options) {
  options.add_options()("strict", "Fail on warnings too.");
  options.add_options()("effective", "Show each queue's resolved settings, and where each came from.");
  describe_cluster_size(options);
  options.add_options()("json", "Print JSON in place of text.");
  describe_configuration(options);
}

conf::Source source_to_check(const po::variables_map& values) {
  if (!values.contains(kOperands)) {
    conf::Source source = configuration_source(values);
    if (source.files.folder.empty()) source.files.folder = ".";
    return source;
  }
  const auto& operands = values[kOperands].as<std::vector<std::string>>();
  if (operands.size() > 1) throw po::error("give one folder or one file");
  return configuration_source(values, operands.front());
}

/// The names of Hadoop's files that are read from the folder.
std::vector<std::string> files_in_use(const conf::Source& source) {
  std::vector<std::string> names{"core-site.xml", "yarn-site.xml", "resource-types.xml", "dynamic-resources.xml"};
  if (source.scheduler_file.empty()) names.emplace_back(kSchedulerFileName);
  std::error_code fault;
  std::erase_if(names,
                [&](const std::string& name) { return !std::filesystem::exists(source.files.locate(name), fault); });
  return names;
}

struct CheckOutcome {
  /// Both or neither: only if the server would start.
  std::optional<conf::Configuration> configuration;
  std::optional<scheduler::Scheduler> idle;
  Problems problems;
};

/// Takes the two steps of a start that can refuse a configuration.
CheckOutcome try_start(conf::Source source, const po::variables_map& values) {
  const bool sized = values.contains("cluster");
  if (sized) source.advise = nullptr;
  Result<conf::Configuration, Problems> loaded = conf::load(source);
  if (!loaded) return {.problems = loaded.error()};
  const conf::ClusterSize cluster = cluster_size(values, loaded->scheduler->resource_types);
  CheckOutcome outcome{.problems = std::move(loaded->warnings)};
  Result<scheduler::Scheduler, Problems> started = scheduler::Scheduler::start(loaded->scheduler, Time());
  if (!started) {
    outcome.problems.insert(outcome.problems.end(), started.error().begin(), started.error().end());
    return outcome;
  }
  service::add_described_nodes(*started, cluster);
  if (sized) std::ranges::move(scheduler::advise_for_nodes(started->state()), std::back_inserter(outcome.problems));
  outcome.configuration = std::move(*loaded);
  outcome.idle.emplace(std::move(*started));
  return outcome;
}

/// Adds what only someone who names a folder or a file needs to be told.
void relate_to_files(Problems& problems, const conf::Source& source) {
  const bool lone = !source.scheduler_file.empty();
  if (!lone && files_in_use(source).empty() && !has_errors(problems)) {
    problems.push_back({Problem::Severity::kWarning,
                        {source.files.folder},
                        "",
                        "this folder has no capacity-scheduler.xml, yarn-site.xml or other file of Hadoop's, so only "
                        "the defaults were checked; name the folder or the file to check"});
  }
  for (Problem& problem : problems) {
    if (!problem.origin.file.empty() || !problem.key.starts_with(kCapacityPrefix)) continue;
    problem.origin.file = lone ? source.scheduler_file : source.files.locate(kSchedulerFileName);
  }
}

int64_t count_of_severity(const std::vector<Finding>& findings, Problem::Severity severity) {
  return std::ranges::count(findings, severity, [](const Finding& each) { return each.problem.severity; });
}

std::string check_summary(const conf::Source& source, const std::vector<Finding>& findings, bool starts) {
  const std::vector<std::string> names = files_in_use(source);
  const std::string folder = source.files.folder + (names.empty() ? "" : " (" + join(names, ", ") + ")");
  std::string checked = folder;
  if (!source.scheduler_file.empty()) {
    checked = source.scheduler_file + " with " + (names.empty() ? "the defaults of yarn-site.xml" : folder);
  }
  const auto counted = [&](Problem::Severity severity, const std::string& noun) {
    const int64_t count = count_of_severity(findings, severity);
    return (count == 0 ? "no" : with_thousands(count)) + " " + noun + (count == 1 ? "" : "s");
  };
  return "Checked " + printable(checked) + ".\nThe server would " + (starts ? "start: " : "not start: ") +
         counted(Problem::Severity::kError, "error") + ", " + counted(Problem::Severity::kWarning, "warning") + ".\n";
}

boost::json::object check_json(const std::vector<Finding>& findings, bool starts) {
  boost::json::array list;
  for (const auto& [problem, value, excerpt] : findings) {
    boost::json::object entry{{"severity", problem.severity == Problem::Severity::kError ? "error" : "warning"}};
    if (!problem.origin.file.empty()) entry["file"] = problem.origin.file.text();
    if (problem.origin.line > 0) entry["line"] = problem.origin.line;
    if (!problem.key.empty()) entry["key"] = problem.key;
    if (value) entry["value"] = *value;
    entry["message"] = problem.message;
    list.push_back(std::move(entry));
  }
  return {{"starts", starts},
          {"errors", count_of_severity(findings, Problem::Severity::kError)},
          {"warnings", count_of_severity(findings, Problem::Severity::kWarning)},
          {"findings", std::move(list)}};
}

int run_check(const po::variables_map& values) {
  const conf::Source source = source_to_check(values);
  CheckOutcome outcome = try_start(source, values);
  relate_to_files(outcome.problems, source);
  const bool starts = outcome.idle.has_value();
  const bool shows_queues = starts && values.contains("effective");
  const std::vector<Finding> findings =
      look_up_findings(std::move(outcome.problems), source.files, starts ? &outcome.configuration->server : nullptr);

  if (values.contains("json")) {
    boost::json::object document = check_json(findings, starts);
    if (shows_queues) document["queues"] = effective_json(*outcome.idle, outcome.configuration->properties);
    // Host lists and names of files need not be UTF-8, but JSON must.
    const std::string text = boost::json::serialize(document);
    std::cout << boost::nowide::utf::convert_string<char>(text.data(), text.data() + text.size()) << "\n";
  } else {
    if (shows_queues) std::cout << effective_text(*outcome.idle, outcome.configuration->properties);
    for (const Finding& finding : findings) std::cout << finding_text(finding);
    std::cout << check_summary(source, findings, starts);
  }
  if (!(std::cout << std::flush)) std::cerr << "bobbin check: cannot write the result\n";
  return std::cout && starts && (findings.empty() || !values.contains("strict")) ? 0 : 1;
}

}  // namespace

const Command kCheck{"check", "Find mistakes in a configuration, without a server.", describe_check, run_check,
                     "[DIR|FILE] [OPTION...]"};

}  // namespace bobbin::cli

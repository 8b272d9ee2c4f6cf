#pragma once

#include <gmock/gmock.h>

#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "conf/load.h"
#include "scheduler/model/scheduler_spec.h"

namespace bobbin::conf {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

using Pairs = std::vector<std::pair<std::string, std::string>>;

/// A configuration file with one property on each line, from line 2.
inline std::string xml_of(const Pairs& properties) {
  std::string text = "<configuration>\n";
  for (const auto& [key, value] : properties) {
    text.append("<property><name>").append(key).append("</name><value>").append(value).append("</value></property>\n");
  }
  return text + "</configuration>\n";
}

inline Source source_of(const Pairs& files) { return {.files = {.texts = {files.begin(), files.end()}}}; }

inline Source site_of(const Pairs& properties, Pairs other_files = {}) {
  other_files.emplace_back("yarn-site.xml", xml_of(properties));
  return source_of(other_files);
}

inline std::vector<std::string> lines_of(const Problems& problems) {
  std::vector<std::string> lines;
  lines.reserve(problems.size());
  for (const Problem& problem : problems) lines.push_back(to_string(problem));
  return lines;
}

/// The errors and warnings, whether or not it loads.
inline std::vector<std::string> findings(const Source& source) {
  const Result<Configuration, Problems> loaded = load(source);
  return lines_of(loaded ? loaded->warnings : loaded.error());
}

inline Configuration must_load(const Source& source) {
  Result<Configuration, Problems> loaded = load(source);
  if (loaded) return std::move(*loaded);
  ADD_FAILURE() << ::testing::PrintToString(lines_of(loaded.error()));
  return {.scheduler = std::make_shared<SchedulerSpec>()};
}

inline std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  for (std::size_t done = 0; done < count; ++done) all += text;
  return all;
}

}  // namespace bobbin::conf

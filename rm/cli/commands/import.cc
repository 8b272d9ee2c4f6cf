#include "conf/yunikorn/import.h"

#include <iostream>

#include "rm/cli/commands/configuration.h"
#include "scheduler/placement/spec_check.h"

namespace bobbin::cli {
namespace {

void describe_import(po::options_description&) {}

int run_import(const po::variables_map& values) {
  const auto operands =
      values.contains(kOperands) ? values[kOperands].as<std::vector<std::string>>() : std::vector<std::string>();
  if (operands.size() != 2 || operands[0] != "yunikorn") throw po::error("give the word yunikorn, and then one file");
  const Result<std::string, conf::FileError> yaml = conf::Files{.folder = "."}.read_text(operands[1]);
  if (!yaml) {
    std::cerr << "bobbin import: " << yaml.error().message << "\n";
    return 1;
  }
  const yunikorn::Import result = yunikorn::import_queues(*yaml, operands[1], scheduler::check_spec);
  print_problems(result.problems);
  if (std::cout << result.xml << std::flush) return has_errors(result.problems) ? 1 : 0;
  std::cerr << "bobbin import: cannot write the result\n";
  return 1;
}

}  // namespace

const Command kImport{"import", "Print a capacity-scheduler.xml for a YuniKorn queues.yaml.", describe_import,
                      run_import, "yunikorn FILE"};

}  // namespace bobbin::cli

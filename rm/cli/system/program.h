#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "scheduler/model/result.h"

namespace bobbin::cli {

/// Runs a program with no shell, and gives what it printed. It blocks. A program that outlasts `timeout` or prints more
/// than 64 KiB is killed, with its children.
Result<std::string> run_program(std::vector<std::string> command, std::chrono::milliseconds timeout);

}  // namespace bobbin::cli

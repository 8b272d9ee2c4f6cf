#pragma once

#include <string>
#include <string_view>

#include "scheduler/model/problem.h"
#include "scheduler/model/result.h"

namespace bobbin::conf {

/// A file's bytes as UTF-8 with "\n" for line ends. A byte order mark wins over `encoding`, which is a name that iconv
/// knows, or empty to take unmarked bytes as they are.
Result<std::string, Problem> decode_text(std::string_view bytes, std::string_view encoding, const std::string& file);

/// The line, from 1, that holds the byte at `offset`.
int line_at(std::string_view text, std::size_t offset);

}  // namespace bobbin::conf

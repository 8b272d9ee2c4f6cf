#pragma once

#include <cstdint>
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

/// `any_of` for a long text that seldom has one. Without an early exit, it looks at many bytes at once.
bool holds_byte(std::string_view text, const auto& matches) {
  uint8_t found = 0;
  for (const char byte : text) found |= matches(byte) ? 1 : 0;
  return found != 0;
}

}  // namespace bobbin::conf

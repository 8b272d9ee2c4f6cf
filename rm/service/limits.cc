#include "rm/service/limits.h"

#include "scheduler/model/resource_types.h"

namespace bobbin::service {

Error over_limit(std::string_view what, std::size_t size, std::string_view unit, std::size_t limit) {
  return {ErrorCode::kBadArgument, std::string(what) + " has " + with_thousands(static_cast<int64_t>(size)) + ' ' +
                                       std::string(unit) + "; the limit is " +
                                       with_thousands(static_cast<int64_t>(limit)) + '.'};
}

std::string_view cut_text(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return text;
  while (limit > 0 && (static_cast<unsigned char>(text[limit]) & 0xC0) == 0x80) --limit;
  return text.substr(0, limit);
}

}  // namespace bobbin::service

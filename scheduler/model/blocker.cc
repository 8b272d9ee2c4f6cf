#include "scheduler/model/blocker.h"

#include <array>

namespace bobbin {

std::string_view blocker_name(std::size_t kind) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"no_nodes", "parallel_apps", "am_limit", "awaits_activation", "queue_gone", "queue_max", "user_limit",
       "quota_resources", "quota_apps", "wrong_partition", "borrowing_wait", "locality_wait", "blacklisted",
       "too_large", "node_full", "reserved", "awaits_turn"});
  static_assert(kNames.size() == std::variant_size_v<Blocker>);
  return kNames.at(kind);
}

}  // namespace bobbin

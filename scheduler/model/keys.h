#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace bobbin {

/// A small dense number for something inside one server. Objects refer to each other by key and never by pointer, so
/// that the whole state can be copied. A default key refers to nothing.
template <typename Tag>
struct Key {
  uint32_t index = std::numeric_limits<uint32_t>::max();

  constexpr explicit operator bool() const { return *this != Key(); }
  auto operator<=>(const Key&) const = default;
  friend std::size_t hash_value(Key key) { return key.index; }
};

using QueueKey = Key<struct QueueTag>;
using AppKey = Key<struct AppTag>;
using NodeKey = Key<struct NodeTag>;
using ContainerKey = Key<struct ContainerTag>;
using MemberKey = Key<struct MemberTag>;
using UserKey = Key<struct UserTag>;
using PartitionKey = Key<struct PartitionTag>;

/// The nodes without a label.
inline constexpr PartitionKey kDefaultPartition{0};

}  // namespace bobbin

#pragma once

#include <cstddef>

namespace bobbin {

// In a large cluster nearly every object that a call touches has left the cache. Read in turn, each costs a wait for
// memory; asked for together, they share one. These are only hints, and change nothing.

inline constexpr std::size_t kCacheLineBytes = 64;

/// The line that holds this address, which may be null.
[[gnu::always_inline]] inline void prefetch_line(const void* address) {
  __builtin_prefetch(address);
  // GCC takes a function that only prefetches for one without effect, and drops every call of it.
  asm volatile("");
}

/// From the start of one member of an object to the end of a later one.
template <typename First, typename Last>
[[gnu::always_inline]] inline void prefetch(const First& first, const Last& last) {
  const char* const end = reinterpret_cast<const char*>(&last + 1);
  const char* const begin = reinterpret_cast<const char*>(&first);
#pragma GCC unroll 24
  for (std::ptrdiff_t offset = 0; offset < end - begin; offset += kCacheLineBytes) prefetch_line(begin + offset);
  prefetch_line(end - 1);
}

template <typename Object>
[[gnu::always_inline]] inline void prefetch(const Object& object) {
  prefetch(object, object);
}

}  // namespace bobbin

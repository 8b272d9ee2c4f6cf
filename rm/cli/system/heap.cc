#include "rm/cli/system/heap.h"

#ifdef BOBBIN_JEMALLOC
#include <jemalloc/jemalloc.h>
#include <sys/mman.h>

#include <cstddef>
#include <string>

/// Large blocks stay in the heap, so that each big REST reply does not fault its pages in anew.
const char* malloc_conf = "oversize_threshold:0";

namespace bobbin::cli {

void prefer_huge_pages() {
  // Never hook arena 0: a hook may set up its thread's cache, which comes from there, while the arena is locked.
  unsigned own_arena = 0;
  std::size_t length = sizeof(own_arena);
  if (mallctl("arenas.create", &own_arena, &length, nullptr, 0) != 0) return;
  const std::string hooks_key = "arena." + std::to_string(own_arena) + ".extent_hooks";
  static extent_hooks_t* standard = nullptr;
  length = sizeof(extent_hooks_t*);
  if (mallctl(hooks_key.c_str(), static_cast<void*>(&standard), &length, nullptr, 0) != 0) return;

  // An arena maps ever larger extents as it grows, from 2 MB on.
  constexpr std::size_t kLargeExtent = std::size_t{3} << 20;
  static extent_hooks_t advising = *standard;
  advising.alloc = [](extent_hooks_t*, void* at, std::size_t size, std::size_t alignment, bool* zero, bool* commit,
                      unsigned arena) {
    void* const extent = standard->alloc(standard, at, size, alignment, zero, commit, arena);
    if (extent != nullptr && size >= kLargeExtent) madvise(extent, size, MADV_HUGEPAGE);
    return extent;
  };
  extent_hooks_t* hooks = &advising;
  mallctl(hooks_key.c_str(), nullptr, nullptr, static_cast<void*>(&hooks), length);
  mallctl("thread.arena", nullptr, nullptr, &own_arena, sizeof(own_arena));
}

}  // namespace bobbin::cli
#else
void bobbin::cli::prefer_huge_pages() {}
#endif

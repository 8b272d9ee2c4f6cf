#include "rm/cli/system/heap.h"

#ifdef BOBBIN_JEMALLOC
#include <jemalloc/jemalloc.h>
#include <sys/mman.h>

#include <cstddef>

/// Large blocks stay in the heap, so that each big REST reply does not fault its pages in anew.
const char* malloc_conf = "oversize_threshold:0";

namespace bobbin::cli {

void prefer_huge_pages() {
  // The first arena is the main thread's. It maps ever larger extents as it grows, from 2 MB on.
  constexpr const char* kHooks = "arena.0.extent_hooks";
  constexpr std::size_t kLargeExtent = std::size_t{3} << 20;
  static extent_hooks_t* standard = nullptr;
  std::size_t length = sizeof(extent_hooks_t*);
  if (mallctl(kHooks, static_cast<void*>(&standard), &length, nullptr, 0) != 0) return;

  static extent_hooks_t advising = *standard;
  advising.alloc = [](extent_hooks_t*, void* at, std::size_t size, std::size_t alignment, bool* zero, bool* commit,
                      unsigned arena) {
    void* const extent = standard->alloc(standard, at, size, alignment, zero, commit, arena);
    if (extent != nullptr && size >= kLargeExtent) madvise(extent, size, MADV_HUGEPAGE);
    return extent;
  };
  extent_hooks_t* hooks = &advising;
  mallctl(kHooks, nullptr, nullptr, static_cast<void*>(&hooks), length);
}

}  // namespace bobbin::cli
#else
void bobbin::cli::prefer_huge_pages() {}
#endif

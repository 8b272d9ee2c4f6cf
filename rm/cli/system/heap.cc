#include "rm/cli/system/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

namespace bobbin::cli {

void prefer_huge_pages() {
  constexpr int kMiB = 1 << 20;
  constexpr std::uintptr_t kHugePage = 2 * kMiB;
  // Advice only holds for what is mapped, so the heap is grown in one step. Untouched pages cost nothing.
  mallopt(M_TOP_PAD, 256 * kMiB);
  mallopt(M_MMAP_THRESHOLD, 32 * kMiB);
  char* const small_end = static_cast<char*>(sbrk(0)) + (2 * kHugePage);
  void* volatile growth = std::malloc(kMiB);
  std::free(growth);
  char* const start = small_end - (reinterpret_cast<std::uintptr_t>(small_end) % kHugePage);
  if (char* const end = static_cast<char*>(sbrk(0)); end > start) madvise(start, end - start, MADV_HUGEPAGE);
}

}  // namespace bobbin::cli

#include "rm/cli/system/heap.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <list>
#include <thread>

namespace bobbin::cli {
namespace {

/// As after a reload, when a new worker's first job is to free the old configuration.
[[noreturn]] void free_on_new_threads() {
  constexpr unsigned kDeadlockedAfterSeconds = 120;
  alarm(kDeadlockedAfterSeconds);
  prefer_huge_pages();
  for (int round = 0; round < 5; ++round) {
    // Nodes of 112 bytes lie in slabs that are large enough for jemalloc to merge them as they are freed.
    std::list<std::array<char, 96>> garbage(50'000);
    std::thread([&garbage] { garbage.clear(); }).join();
  }
  _exit(0);
}

TEST(HeapDeathTest, LetsANewThreadFreeBeforeItAllocates) {
  EXPECT_EXIT(free_on_new_threads(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace bobbin::cli

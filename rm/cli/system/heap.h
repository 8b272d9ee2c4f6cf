#pragma once

namespace bobbin::cli {

/// Gives the calling thread a heap with huge pages beyond its first few megabytes. A large cluster's state is touched
/// all over on each allocation, and then misses the TLB far less; a small server stays small. Call it once, early.
void prefer_huge_pages();

}  // namespace bobbin::cli

#include "scheduler/order/ranking.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace bobbin::scheduler {
namespace {

TEST(Ranking, AgreesWithASetWhileEntriesComeMoveAndGo) {
  constexpr int kOwners = 400;
  std::mt19937 random(1);
  const auto below = [&](unsigned bound) { return static_cast<int>(random() % bound); };
  Ranking<int> ranking;
  std::set<int> expected;
  std::vector<std::optional<int>> entries(kOwners);
  for (int step = 0; step < 5000; ++step) {
    const int owner = below(kOwners);
    std::optional<int>& entry = entries[owner];
    std::optional<int> wanted =
        entry && below(2) == 0 ? *entry + ((below(5) - 2) * kOwners) : (below(100) * kOwners) + owner;
    if (below(8) == 0) wanted.reset();
    if (entry) expected.erase(*entry);
    if (wanted) expected.insert(*wanted);
    ranking.update(entry, wanted);

    const int probe = below(101 * kOwners) - kOwners;
    ASSERT_TRUE(std::equal(ranking.begin(), ranking.end(), expected.begin(), expected.end())) << step;
    ASSERT_TRUE(std::equal(ranking.after(probe), ranking.end(), expected.upper_bound(probe), expected.end())) << step;
  }
}

}  // namespace
}  // namespace bobbin::scheduler

#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "rm/service/service.h"

namespace bobbin::webapp {

/// The cluster's use over the last while, for the page's chart.
class History {
 public:
  /// An hour, at `WebApp::kSampleInterval`.
  static constexpr std::size_t kMaxSamples = 720;

  struct PartitionUse {
    std::string name;
    Resource total;
    Resource used;
    Resource pending;
  };
  struct Sample {
    Time time;
    /// Since the start.
    int64_t allocations = 0;
    std::vector<PartitionUse> partitions;
  };
  /// Oldest first. A copy is cheap, and any thread may read it.
  using Samples = std::deque<std::shared_ptr<const Sample>>;

  static std::shared_ptr<const Sample> measure(const service::Service& service);
  void record(const service::Service& service);
  const Samples& samples() const { return samples_; }
  /// Between the last two samples.
  int64_t allocations_per_second() const;

 private:
  Samples samples_;
};

}  // namespace bobbin::webapp

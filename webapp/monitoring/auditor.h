#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "rm/service/service.h"

namespace bobbin::webapp {

/// Recounts the books when asked, but spends at most a hundredth of the event loop's time on it: when asked more
/// often, it repeats its last findings.
class Auditor {
 public:
  const std::vector<std::string>& faults(const service::Service& service) {
    const auto began = std::chrono::steady_clock::now();
    if (began >= next_) {
      faults_ = service.reports().audit();
      next_ = began + 100 * (std::chrono::steady_clock::now() - began);
    }
    return faults_;
  }

 private:
  std::vector<std::string> faults_;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace bobbin::webapp

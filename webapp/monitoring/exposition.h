#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "rm/service/reports/latencies.h"

namespace bobbin::webapp {

/// Writes Prometheus's text format: begin a metric, and then give all of its samples.
class Exposition {
 public:
  using Labels = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  void gauge(std::string_view name, std::string_view help) { begin(name, "gauge", help); }
  void counter(std::string_view name, std::string_view help) { begin(name, "counter", help); }
  void sample(Labels labels, int64_t value);

  /// A whole metric, in seconds.
  void histogram(std::string_view name, std::string_view help, const service::LatencyHistogram& histogram);

  std::string finish() { return std::move(text_); }

 private:
  void begin(std::string_view name, std::string_view type, std::string_view help);
  void line(std::string_view suffix, Labels labels, std::string_view value);

  std::string name_;
  std::string text_;
};

}  // namespace bobbin::webapp

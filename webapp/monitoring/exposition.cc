#include "webapp/monitoring/exposition.h"

#include "webapp/format/escape.h"
#include "webapp/format/numbers.h"

namespace bobbin::webapp {

void Exposition::begin(std::string_view name, std::string_view type, std::string_view help) {
  name_ = name;
  text_.append("# HELP ").append(name).append(" ").append(help);
  text_.append("\n# TYPE ").append(name).append(" ").append(type).append("\n");
}

void Exposition::line(std::string_view suffix, Labels labels, std::string_view value) {
  text_.append(name_).append(suffix);
  const char* separator = "{";
  for (const auto& [label, text] : labels) {
    text_.append(std::exchange(separator, ",")).append(label).append("=\"");
    append_prometheus_label(text_, text);
    text_ += '"';
  }
  text_.append(labels.size() == 0 ? " " : "} ").append(value).append("\n");
}

void Exposition::sample(Labels labels, int64_t value) {
  Digits digits;
  line("", labels, spell_whole_number(digits, value));
}

void Exposition::histogram(std::string_view name, std::string_view help, const service::LatencyHistogram& histogram) {
  constexpr auto& kBounds = service::LatencyHistogram::kBounds;
  begin(name, "histogram", help);
  int64_t calls = 0;
  for (std::size_t bucket = 0; bucket < histogram.buckets.size(); ++bucket) {
    calls += histogram.buckets[bucket];
    const std::string bound = bucket < kBounds.size() ? decimal(static_cast<double>(kBounds[bucket]) / 1e6) : "+Inf";
    line("_bucket", {{"le", bound}}, std::to_string(calls));
  }
  line("_sum", {}, decimal(std::chrono::duration<double>(histogram.total).count()));
  line("_count", {}, std::to_string(calls));
}

}  // namespace bobbin::webapp

#include "scheduler/model/ids.h"

#include <charconv>

namespace bobbin {
namespace {

constexpr int64_t kContainerCountMask = (int64_t{1} << ContainerId::kEpochShift) - 1;

std::string padded(int64_t number, std::size_t width) {
  const std::string digits = std::to_string(number);
  return digits.size() < width ? std::string(width - digits.size(), '0') + digits : digits;
}

std::string application_part(const ApplicationId& id) {
  return std::to_string(id.cluster_timestamp) + "_" + padded(id.sequence, 4);
}

/// Consumes an id from left to right. A failed step leaves the text as it was.
class IdScanner {
 public:
  explicit IdScanner(std::string_view text) : rest_(text) {}

  bool word(std::string_view expected) {
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(expected.size());
    return true;
  }
  template <typename Number>
  bool number(Number& value) {
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc() || value < 0) return false;
    rest_.remove_prefix(end - rest_.data());
    return true;
  }
  template <typename Number>
  bool field(Number& value) {
    return word("_") && number(value);
  }
  bool application(ApplicationId& id) { return field(id.cluster_timestamp) && field(id.sequence); }
  bool attempt(AttemptId& id) { return application(id.application) && field(id.number); }
  bool done() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

}  // namespace

std::string to_string(const ApplicationId& id) { return "application_" + application_part(id); }

std::string to_string(const AttemptId& id) {
  return "appattempt_" + application_part(id.application) + "_" + padded(id.number, 6);
}

std::string to_string(const ContainerId& id) {
  const int64_t epoch = id.number >> ContainerId::kEpochShift;
  return "container_" + (epoch > 0 ? "e" + padded(epoch, 2) + "_" : "") + application_part(id.attempt.application) +
         "_" + padded(id.attempt.number, 2) + "_" + padded(id.number & kContainerCountMask, 6);
}

std::string to_string(const NodeId& id) { return id.host + ":" + std::to_string(id.port); }

std::optional<ApplicationId> parse_application_id(std::string_view text) {
  IdScanner scanner(text);
  ApplicationId id;
  if (scanner.word("application") && scanner.application(id) && scanner.done()) return id;
  return std::nullopt;
}

std::optional<AttemptId> parse_attempt_id(std::string_view text) {
  IdScanner scanner(text);
  AttemptId id;
  if (scanner.word("appattempt") && scanner.attempt(id) && scanner.done()) return id;
  return std::nullopt;
}

std::optional<ContainerId> parse_container_id(std::string_view text) {
  IdScanner scanner(text);
  ContainerId id;
  int64_t epoch = 0;
  if (!scanner.word("container") || (scanner.word("_e") && !scanner.number(epoch))) return std::nullopt;
  if (!scanner.attempt(id.attempt) || !scanner.field(id.number) || !scanner.done()) return std::nullopt;
  if (id.number > kContainerCountMask || epoch >> (63 - ContainerId::kEpochShift) != 0) return std::nullopt;
  id.number |= epoch << ContainerId::kEpochShift;
  return id;
}

std::optional<NodeId> parse_node_id(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  NodeId id{.host = std::string(text.substr(0, colon))};
  IdScanner scanner(text.substr(colon + 1));
  if (scanner.number(id.port) && scanner.done()) return id;
  return std::nullopt;
}

}  // namespace bobbin

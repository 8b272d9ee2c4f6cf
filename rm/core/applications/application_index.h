#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rm/core/applications/application.h"
#include "rm/core/handles.h"

namespace bobbin::core {

/// Finds applications by what listings filter on. To change such a field: `remove`, change, `add`.
class ApplicationIndex {
 public:
  /// A state is filed under its name, and a type or tag in lower case.
  enum class Field : uint8_t { kState, kUser, kQueue, kType, kTag };
  /// The field has any of the values.
  struct Condition {
    Field field;
    std::vector<std::string> values;
  };

  void add(AppHandle handle, const Application& application);
  void remove(const Application& application);

  /// Those that meet every condition, in the order of submission. Takes time in proportion to the narrowest one.
  std::vector<AppHandle> find(std::span<const Condition> conditions) const;
  /// The queues that applications are filed under, from `top` down.
  std::vector<std::string> queues_within(std::string_view top) const;

 private:
  /// By `Application::ordinal`.
  using Postings = std::map<uint64_t, AppHandle>;
  using Term = std::pair<Field, std::string>;

  static std::vector<Term> terms(const Application& application);
  std::vector<const Postings*> postings(const Condition& condition) const;

  Postings all_;
  std::map<Term, Postings> by_term_;
};

}  // namespace bobbin::core

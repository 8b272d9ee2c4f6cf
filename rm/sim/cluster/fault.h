#pragma once

#include <stdexcept>
#include <type_traits>
#include <utility>

#include "scheduler/model/result.h"

namespace bobbin::sim {

/// The server broke the protocol or its own books, or the script makes no sense. It ends the simulation, whereas a
/// refusal is an answer like any other and comes back as a `Result`.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The value of a call that a sound server would not refuse.
template <typename Value>
Value granted(Result<Value>&& result) {
  if (!result) throw Fault("unexpected refusal: " + result.error().message);
  if constexpr (!std::is_void_v<Value>) return std::move(*result);
}

}  // namespace bobbin::sim

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace bobbin {

/// Why a call was refused. Each front end has one table that maps these to its own errors.
enum class ErrorCode : uint8_t {
  /// A well-formed request that the state of the cluster does not allow.
  kRefused,
  /// A request that is wrong in itself, or over a limit.
  kBadArgument,
  /// A feature that Bobbin lacks.
  kUnsupported,
  /// A feature that is off; clients that know Hadoop's own error for this carry on without it.
  kFeatureDisabled,
  kAccessDenied,
  /// One user may not act as another.
  kImpersonationDenied,
  kInvalidToken,
  kInvalidConfiguration,
  kApplicationNotFound,
  kAttemptNotFound,
  kContainerNotFound,
  kNodeNotFound,
  kMasterNotRegistered,
  kInvalidMasterRequest,
  kInvalidResourceRequest,
  kInvalidLabelRequest,
  kInvalidBlacklistRequest,
  kInvalidContainerRelease,
};

struct Error {
  ErrorCode code = ErrorCode::kRefused;
  /// For people: the cause and, where there is one, the remedy.
  std::string message;
};

/// A value, or why there is none.
template <typename Value, typename Failure = Error>
class [[nodiscard]] Result {
 public:
  Result(Value value) : state_(std::in_place_index<0>, std::move(value)) {}
  Result(Failure failure) : state_(std::in_place_index<1>, std::move(failure)) {}

  explicit operator bool() const { return state_.index() == 0; }
  Value& operator*() { return std::get<0>(state_); }
  const Value& operator*() const { return std::get<0>(state_); }
  Value* operator->() { return &**this; }
  const Value* operator->() const { return &**this; }
  const Failure& error() const { return std::get<1>(state_); }

 private:
  std::variant<Value, Failure> state_;
};

/// Success (`return {};`), or why not.
template <typename Failure>
class [[nodiscard]] Result<void, Failure> {
 public:
  Result() = default;
  Result(Failure failure) : failure_(std::move(failure)) {}

  explicit operator bool() const { return !failure_; }
  const Failure& error() const { return *failure_; }

 private:
  std::optional<Failure> failure_;
};

}  // namespace bobbin

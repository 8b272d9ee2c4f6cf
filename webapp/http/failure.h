#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "scheduler/model/result.h"

namespace bobbin::webapp {

/// A refused request: its status, and the Java class that Hadoop names in the `RemoteException` document.
struct Failure {
  struct Kind {
    int status = 0;
    std::string_view java_class;
  };

  Kind kind;
  std::string message;
};

inline constexpr Failure::Kind kBadRequest{400, "org.apache.hadoop.yarn.webapp.BadRequestException"};
inline constexpr Failure::Kind kIllegalArgument{400, "java.lang.IllegalArgumentException"};
inline constexpr Failure::Kind kUnauthorized{401, "org.apache.hadoop.security.authorize.AuthorizationException"};
inline constexpr Failure::Kind kForbidden{403, "org.apache.hadoop.yarn.webapp.ForbiddenException"};
inline constexpr Failure::Kind kNotFound{404, "org.apache.hadoop.yarn.webapp.NotFoundException"};
inline constexpr Failure::Kind kWrongMethod{405, "javax.ws.rs.NotAllowedException"};
inline constexpr Failure::Kind kNotAcceptable{406, "javax.ws.rs.NotAcceptableException"};
inline constexpr Failure::Kind kTooLarge{413, "javax.ws.rs.ClientErrorException"};
inline constexpr Failure::Kind kWrongMediaType{415, "javax.ws.rs.NotSupportedException"};
inline constexpr Failure::Kind kBadGateway{502, "java.io.IOException"};
inline constexpr Failure::Kind kBusy{503, "javax.ws.rs.ServiceUnavailableException"};

template <typename Value>
using OrFailure = Result<Value, Failure>;
using Outcome = OrFailure<void>;

inline Failure too_busy() { return {kBusy, "Too many requests are waiting. Try again in a moment."}; }

/// The HTTP form of a refusal by the service.
inline Failure to_failure(const Error& error) {
  switch (error.code) {
    case ErrorCode::kAccessDenied:
    case ErrorCode::kImpersonationDenied:
      return {kForbidden, error.message};
    case ErrorCode::kApplicationNotFound:
    case ErrorCode::kAttemptNotFound:
    case ErrorCode::kContainerNotFound:
    case ErrorCode::kNodeNotFound:
      return {kNotFound, error.message};
    default:
      return {kBadRequest, error.message};
  }
}

}  // namespace bobbin::webapp

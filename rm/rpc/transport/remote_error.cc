#include "rm/rpc/transport/remote_error.h"

namespace bobbin::rpc {

std::string_view exception_class(ErrorCode code) {
  switch (code) {
    case ErrorCode::kFeatureDisabled:
      return "org.apache.hadoop.yarn.exceptions.YARNFeatureNotEnabledException";
    case ErrorCode::kImpersonationDenied:
      return "org.apache.hadoop.security.authorize.AuthorizationException";
    case ErrorCode::kInvalidToken:
      return "org.apache.hadoop.security.token.SecretManager$InvalidToken";
    case ErrorCode::kApplicationNotFound:
      return "org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException";
    case ErrorCode::kAttemptNotFound:
      return "org.apache.hadoop.yarn.exceptions.ApplicationAttemptNotFoundException";
    case ErrorCode::kContainerNotFound:
      return "org.apache.hadoop.yarn.exceptions.ContainerNotFoundException";
    case ErrorCode::kMasterNotRegistered:
      return "org.apache.hadoop.yarn.exceptions.ApplicationMasterNotRegisteredException";
    case ErrorCode::kInvalidMasterRequest:
      return "org.apache.hadoop.yarn.exceptions.InvalidApplicationMasterRequestException";
    case ErrorCode::kInvalidResourceRequest:
      return "org.apache.hadoop.yarn.exceptions.InvalidResourceRequestException";
    case ErrorCode::kInvalidLabelRequest:
      return "org.apache.hadoop.yarn.exceptions.InvalidLabelResourceRequestException";
    case ErrorCode::kInvalidBlacklistRequest:
      return "org.apache.hadoop.yarn.exceptions.InvalidResourceBlacklistRequestException";
    case ErrorCode::kInvalidContainerRelease:
      return "org.apache.hadoop.yarn.exceptions.InvalidContainerReleaseException";
    default:
      return "org.apache.hadoop.yarn.exceptions.YarnException";
  }
}

}  // namespace bobbin::rpc

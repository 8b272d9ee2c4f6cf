#include "rm/thrift/transport/refusal.h"

namespace bobbin::thrift {
namespace {

idl::Reason::type reason_for(ErrorCode code) {
  using enum ErrorCode;
  using enum idl::Reason::type;
  // clang-format off
  switch (code) {
    case kRefused:                 return NOT_POSSIBLE;
    case kUnsupported:             return UNSUPPORTED;
    case kFeatureDisabled:         return FEATURE_DISABLED;
    case kInvalidConfiguration:    return BAD_CONFIGURATION;
    case kMasterNotRegistered:     return MASTER_NOT_REGISTERED;
    case kBadArgument:             return BAD_ARGUMENT;
    case kInvalidMasterRequest:    return BAD_MASTER_CALL;
    case kInvalidResourceRequest:  return BAD_RESOURCE;
    case kInvalidLabelRequest:     return BAD_LABEL;
    case kInvalidBlacklistRequest: return BAD_BLACKLIST;
    case kInvalidContainerRelease: return BAD_RELEASE;
    case kAccessDenied:
    case kImpersonationDenied:     return NOT_PERMITTED;
    case kInvalidToken:            return BAD_SECRET;
    case kApplicationNotFound:     return NO_APPLICATION;
    case kAttemptNotFound:         return NO_ATTEMPT;
    case kContainerNotFound:       return NO_CONTAINER;
    case kNodeNotFound:            return NO_NODE;
  }
  // clang-format on
  return NOT_POSSIBLE;
}

template <typename Exception>
void write_exception(apache::thrift::protocol::TProtocol& out, int16_t field, const Refusal& refusal) {
  Exception exception;
  exception.message = refusal.what();
  exception.reason = refusal.reason;
  out.writeFieldBegin("", apache::thrift::protocol::T_STRUCT, field);
  exception.write(&out);
  out.writeFieldEnd();
}

}  // namespace

Refusal::Refusal(const Error& error) : Refusal(reason_for(error.code), error.message) {}

// Each exception has a run of reasons, and the same field in every method's `throws`.
void write_refusal(apache::thrift::protocol::TProtocol& out, const Refusal& refusal) {
  if (refusal.reason >= idl::Reason::NO_APPLICATION) return write_exception<idl::NotFound>(out, 3, refusal);
  if (refusal.reason >= idl::Reason::NOT_PERMITTED) return write_exception<idl::AccessDenied>(out, 2, refusal);
  if (refusal.reason >= idl::Reason::BAD_ARGUMENT) return write_exception<idl::InvalidRequest>(out, 1, refusal);
  write_exception<idl::Refused>(out, 4, refusal);
}

}  // namespace bobbin::thrift

#pragma once

#include <thrift/protocol/TProtocol.h>

#include <stdexcept>
#include <string>

#include "bobbin_types.h"
#include "scheduler/model/result.h"

namespace bobbin::thrift {

/// Why a call fails. Translation throws it where a field has no meaning, such as an id that does not parse.
struct Refusal : std::runtime_error {
  Refusal(idl::Reason::type reason, const std::string& message) : std::runtime_error(message), reason(reason) {}
  explicit Refusal(const Error& error);

  idl::Reason::type reason;
};

/// Writes the field of a call's result that holds the exception for this refusal.
void write_refusal(apache::thrift::protocol::TProtocol& out, const Refusal& refusal);

}  // namespace bobbin::thrift

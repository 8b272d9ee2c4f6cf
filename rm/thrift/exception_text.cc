// The generator's printing code is left out to save compile time, but its exceptions' `what` still needs these.

#include <ostream>

#include "bobbin_types.h"

namespace bobbin::idl {

std::ostream& operator<<(std::ostream& out, const InvalidRequest& error) { return out << error.message; }
std::ostream& operator<<(std::ostream& out, const AccessDenied& error) { return out << error.message; }
std::ostream& operator<<(std::ostream& out, const NotFound& error) { return out << error.message; }
std::ostream& operator<<(std::ostream& out, const Refused& error) { return out << error.message; }

}  // namespace bobbin::idl

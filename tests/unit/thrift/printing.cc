// The generator declares these, and GoogleTest uses them to show a value. The server's build leaves them out.

#include <ostream>

#include "bobbin_types.h"

namespace bobbin::idl {

std::ostream& operator<<(std::ostream& out, const ApplicationState::type& value) { return out << +value; }
std::ostream& operator<<(std::ostream& out, const NodeAction::type& value) { return out << +value; }
std::ostream& operator<<(std::ostream& out, const NodeKind::type& value) { return out << +value; }
std::ostream& operator<<(std::ostream& out, const Reason::type& value) { return out << +value; }

std::ostream& operator<<(std::ostream& out, const Container& value) { return out << value.id; }
std::ostream& operator<<(std::ostream& out, const ContainerReport& value) { return out << value.id; }
std::ostream& operator<<(std::ostream& out, const ContainerSignal& value) { return out << value.id; }
std::ostream& operator<<(std::ostream& out, const LocalFile& value) { return out << value.path; }
std::ostream& operator<<(std::ostream& out, const MasterLaunch& value) { return out << value.container; }
std::ostream& operator<<(std::ostream& out, const NodeReport& value) { return out << value.id; }
std::ostream& operator<<(std::ostream& out, const ResizeError& value) { return out << value.reason; }

}  // namespace bobbin::idl

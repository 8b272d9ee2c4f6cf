#include "tests/play/door.h"

namespace bobbin::sim {

std::unique_ptr<Door> open_door(service::Service& service) { return std::make_unique<Door>(service); }

}  // namespace bobbin::sim

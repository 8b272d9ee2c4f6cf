#include "rm/net/internal/budget.h"

#include <glog/logging.h>
#include <sys/resource.h>

#include <algorithm>
#include <utility>

#include "rm/net/stream.h"

namespace bobbin::net {
namespace {

/// Heartbeats, and most other messages, are smaller.
constexpr std::size_t kLittleBytes = 16 << 10;
/// For files, look-ups, scripts and the connections that this side opens.
constexpr std::size_t kSpareDescriptors = 896;

std::size_t descriptors_for_clients() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur - std::min<std::size_t>(kSpareDescriptors, limit.rlim_cur / 4);
}

/// Counts bytes for as long as it lives.
class Admission {
 public:
  Admission(std::shared_ptr<std::size_t> total, std::size_t bytes) : total_(std::move(total)), bytes_(bytes) {
    *total_ += bytes_;
  }
  Admission(const Admission&) = delete;
  ~Admission() { *total_ -= bytes_; }

 private:
  std::shared_ptr<std::size_t> total_;
  std::size_t bytes_;
};

}  // namespace

Tenant::Tenant(std::shared_ptr<Budget> budget, std::shared_ptr<Door> door)
    : budget_(std::move(budget)), door_(std::move(door)) {
  if (!door_) return;
  ++budget_->connections_;
  ++door_->connections;
  door_->unserved.push_back(*this);
}

void Tenant::hold(std::size_t bytes) {
  count(bytes);
  budget_->shed_bytes();
}

void Tenant::count(std::size_t bytes) {
  Budget::Holders& before = budget_->holders_of(bytes_);
  Budget::Holders& after = budget_->holders_of(bytes);
  before.bytes -= std::exchange(bytes_, bytes);
  after.bytes += bytes;
  if (bytes == 0 || &before != &after) Hook<Budget>::unlink();
  if (bytes > 0 && !Hook<Budget>::is_linked()) after.tenants.push_back(*this);
}

void Tenant::mark_served() {
  if (std::exchange(is_served_, true) || !door_) return;
  Hook<Door>::unlink();
  door_->served.push_back(*this);
}

void Tenant::leave() {
  count(0);
  if (!door_) return;
  Hook<Door>::unlink();
  --budget_->connections_;
  --std::exchange(door_, nullptr)->connections;
}

std::shared_ptr<Door> Budget::open_door(std::size_t connections, std::size_t buffered_bytes) {
  max_bytes_ = std::max(max_bytes_.value_or(0), buffered_bytes);
  max_connections_ = descriptors_for_clients();
  auto door = std::make_shared<Door>();
  door->limit = connections;
  std::erase_if(doors_, [](const auto& other) { return other.expired(); });
  doors_.push_back(door);
  return door;
}

bool Budget::make_room(Door& door) {
  const bool is_full = door.connections >= door.limit;
  if (!is_full && connections_ < max_connections_) return true;
  Door& crowded = is_full ? door : fullest_door(door);
  if (!crowded.unserved.empty()) {
    evict(crowded.unserved.front(), kNoMoreConnections, true);
  } else if (&crowded != &door) {
    evict(crowded.served.back(), kNoMoreConnections, true);
  } else {
    complain(kNoMoreConnections);
    return false;
  }
  return true;
}

/// `preferred`, unless another would still be fuller after giving it a place.
Door& Budget::fullest_door(Door& preferred) const {
  Door* fullest = &preferred;
  for (const auto& weak : doors_) {
    const auto door = weak.lock();
    if (door && door->connections > std::max(fullest->connections, preferred.connections + 1)) fullest = door.get();
  }
  return *fullest;
}

std::optional<Ticket> Budget::admit(std::size_t bytes) {
  if (bytes <= kLittleBytes) return Ticket();
  if (*admitted_bytes_ + bytes <= max_bytes() / 2) return std::make_shared<const Admission>(admitted_bytes_, bytes);
  complain(kNoMoreMemory);
  return std::nullopt;
}

std::size_t Budget::max_bytes() const { return max_bytes_.value_or(StreamLimits().buffered_bytes); }

Budget::Holders& Budget::holders_of(std::size_t bytes) { return holders_[bytes > kLittleBytes ? 1 : 0]; }

// A message that is on its way is held for a moment, and one that has stalled for long.
void Budget::shed_bytes() {
  while (holders_[0].bytes + holders_[1].bytes > max_bytes()) {
    evict(std::ranges::max_element(holders_, {}, &Holders::bytes)->tenants.front(), kNoMoreMemory, false);
  }
}

void Budget::evict(Tenant& tenant, std::string_view reason, bool at_once) {
  complain(reason);
  at_once ? tenant.leave() : tenant.count(0);
  tenant.evict(reason, at_once);
}

void Budget::complain(std::string_view reason) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_complaint_) return;
  next_complaint_ = now + std::chrono::seconds(10);
  LOG(WARNING) << "Clients are being told: " << reason << " There are " << connections_ << " connections, of at most "
               << max_connections_ << " (see ulimit -n), and they buffer " << holders_[0].bytes + holders_[1].bytes
               << " bytes.";
}

}  // namespace bobbin::net

#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/model/keys.h"
#include "scheduler/model/resource.h"

namespace bobbin::scheduler {

/// The place that stands for any node.
inline constexpr std::string_view kAnywhere = "*";

/// Keys and places that one attempt may have asked for.
inline constexpr std::size_t kMaxRequestEntries = 1'000'000;

/// Tells an application's requests apart, and orders them.
struct RequestKey {
  /// Set for a request to grow a running container. Those come after all others.
  bool grows = false;
  /// Lower numbers go first.
  int32_t priority = 0;
  int64_t id = 0;
  /// The container to grow.
  ContainerKey container;

  auto operator<=>(const RequestKey&) const = default;
};

/// How many containers are wanted at one host, at one rack or anywhere.
struct Want {
  Resource size;
  int32_t count = 0;
  /// Whether a container may be placed here when no narrower place matches.
  bool relax = true;
};

/// One line of a master's order. It replaces the count for its key and place.
struct Ask {
  RequestKey key;
  /// A host, a rack or `kAnywhere`.
  std::string_view place;
  /// Normalised.
  Want want;
  /// Counts only for `kAnywhere`.
  PartitionKey partition = kDefaultPartition;
};

enum class Locality : uint8_t { kHost, kRack, kAny };

/// All that an application wants under one key.
struct Request {
  /// Holds the total.
  Want anywhere;
  PartitionKey partition = kDefaultPartition;
  /// Hosts and racks. An entry that the master set to zero stays, and still makes the request wait for locality.
  std::map<std::string, Want, std::less<>> places;
  /// The nodes reserved for it, first registered first.
  std::vector<NodeKey> reserved;

  // These three outlive the request's count, as they do in Hadoop.
  /// Nodes offered since a container was last placed on a requested host or rack.
  int64_t offers = 0;
  /// Times it was reached since it last got a node without a label. Counted only for requests without a label.
  int64_t unlabelled_offers = 0;
  /// Heartbeats of its reserved nodes since a reservation was last made or ended.
  int64_t re_reservations = 0;

  /// Null unless containers are wanted there.
  const Want* wanted_at(std::string_view place) const {
    const auto found = places.find(place);
    return found == places.end() || found->second.count <= 0 ? nullptr : &found->second;
  }
};

/// Which nodes a request would take, of those that it was not given.
enum class Takes : uint8_t {
  kNone,
  /// Any with room for it.
  kRoomy,
  /// Those, and it would reserve any other.
  kAny,
};

/// A request that an offer reached, and which of its counts go up.
struct OfferCount {
  AppKey app;
  RequestKey request;
  bool offer = false;
  bool unlabelled_offer = false;
  Takes takes = Takes::kNone;

  void apply_to(Request& reached, int64_t times) const {
    reached.offers += offer ? times : 0;
    reached.unlabelled_offers += unlabelled_offer ? times : 0;
  }
};

}  // namespace bobbin::scheduler

#include "rm/cli/server/ports.h"

#include <sys/utsname.h>

#include <algorithm>

#include "conf/site/failover_spec.h"
#include "rm/thrift/server.h"
#include "scheduler/model/text.h"

namespace bobbin::cli {
namespace {

struct DoorRow {
  Ports::Door door;
  std::string_view name;
  std::string_view endpoint;
  std::string_view key;
  conf::Address conf::AddressesSpec::* address;
};

// By `Door`.
constexpr std::array<DoorRow, 6> kDoors{{
    {Ports::kClients, "clients", "client", "yarn.resourcemanager.address", &conf::AddressesSpec::client},
    {Ports::kMasters, "masters", "scheduler", "yarn.resourcemanager.scheduler.address",
     &conf::AddressesSpec::scheduler},
    {Ports::kNodes, "nodes", "tracker", "yarn.resourcemanager.resource-tracker.address", &conf::AddressesSpec::tracker},
    {Ports::kAdmin, "admin", "admin", "yarn.resourcemanager.admin.address", &conf::AddressesSpec::admin},
    {Ports::kWeb, "web", "web", "yarn.resourcemanager.webapp.address", &conf::AddressesSpec::web},
    {Ports::kThrift, "thrift", "thrift", "bobbin.thrift.address", &conf::AddressesSpec::thrift},
}};

constexpr std::size_t kMaxWebBodyBytes = 4 << 20;

/// By default a port is held only to the budget that all of them share.
std::size_t connection_limit(const conf::IpcSpec& ipc) {
  const std::size_t descriptors = net::raise_descriptor_limit();
  return ipc.max_connections > 0 ? ipc.max_connections : descriptors;
}

rpc::ServerLimits limits_for_rpc(const conf::IpcSpec& ipc) {
  rpc::ServerLimits limits{.frame_bytes = static_cast<std::size_t>(ipc.max_request_bytes)};
  limits.streams.connections = connection_limit(ipc);
  limits.streams.buffered_bytes = std::max(limits.streams.buffered_bytes, 2 * limits.frame_bytes);
  return limits;
}

net::HttpLimits limits_for_web(const conf::WebSpec& web) {
  net::HttpLimits limits{.body_bytes = kMaxWebBodyBytes, .timeout = web.idle_timeout};
  // A proxied page takes two descriptors.
  limits.connections = std::min(limits.connections, net::raise_descriptor_limit() / 4);
  return limits;
}

}  // namespace

std::vector<std::string_view> Ports::keys() {
  std::vector<std::string_view> keys(kDoors.size());
  std::ranges::transform(kDoors, keys.begin(), &DoorRow::key);
  return keys;
}

Problems Ports::bind(const conf::Configuration& configuration) {
  const conf::ServerSpec& server = configuration.server;
  if (server.failover != nullptr) suffix_ = '.' + server.failover->own_id;
  rpc_limits_ = limits_for_rpc(server.ipc);
  web_limits_ = limits_for_web(server.web);
  Problems problems;
  for (const DoorRow& row : kDoors) {
    Port& port = ports_[row.door];
    port.wanted = server.addresses.*row.address;
    port.address = {port.wanted.bind_host, port.wanted.port};
    const conf::Property* setting = configuration.properties.find(std::string(row.key).append(suffix_));
    if (setting != nullptr) port.origin = setting->origin;
    if (row.door == kThrift) continue;
    if (const Opened bound = bind(row.door); !bound) problems.push_back(bound.error().front());
  }
  return problems;
}

// Only the first time may this block on a name: from then on the address is numeric.
Ports::Opened Ports::bind(Door door) {
  Port& port = ports_[door];
  if (port.listener) return {};
  auto listener = net::Listener::bind(loop_, port.address);
  if (!listener) return blame(door, listener.error());
  port.address = port.listener.emplace(std::move(*listener)).address();
  return {};
}

Ports::Opened Ports::blame(Door door, const Result<void>& outcome) const {
  if (outcome) return {};
  return Problems{{.origin = ports_[door].origin.value_or(Origin()),
                   .key = std::string(kDoors[door].key) + suffix_,
                   .message = outcome.error().message + " Stop what holds that port, or choose another address."}};
}

std::vector<std::pair<std::string, std::string>> Ports::settled_keys() const {
  std::vector<std::pair<std::string, std::string>> settings;
  for (const DoorRow& row : kDoors) {
    const Port& port = ports_[row.door];
    if (row.door == kThrift || (port.wanted.port != 0 && suffix_.empty())) continue;
    settings.emplace_back(row.key, to_string(net::Address{port.wanted.host, port.address.port}));
  }
  return settings;
}

Ports::Opened Ports::open_rpc(Door door, net::StreamHandlerFactory connections) {
  if (Opened bound = bind(door); !bound) return bound;
  return blame(door, net::serve_streams(*ports_[door].listener, rpc_limits_.streams, std::move(connections)));
}

Ports::Opened Ports::open_web(net::HttpHandler handler) {
  return blame(kWeb, net::serve_http(*ports_[kWeb].listener, web_limits_, std::move(handler)));
}

Ports::Opened Ports::open_thrift(net::StreamHandlerFactory connections) {
  Port& port = ports_[kThrift];
  Opened opened = bind(kThrift);
  if (opened) {
    opened = blame(kThrift, thrift::serve(*port.listener, std::move(connections), rpc_limits_.streams.connections));
  }
  if (opened || port.origin) return opened;
  port.listener.reset();
  Problem& warning = warnings_.emplace_back(opened.error().front());
  warning.severity = Problem::Severity::kWarning;
  warning.message += " Until then, this server has no Thrift port.";
  return {};
}

void Ports::close(Door door) {
  ports_[door].listener.reset();
  // So that no outgoing connection is given the port meanwhile. If this fails, opening it tries again.
  std::ignore = bind(door);
}

net::Address Ports::advertised(Door door) const {
  const Port& port = ports_[door];
  if (port.wanted.host != "0.0.0.0" && port.wanted.host != "::") return {port.wanted.host, port.address.port};
  utsname machine{};
  uname(&machine);
  return {machine.nodename, port.address.port};
}

std::vector<Ports::Endpoint> Ports::endpoints() const {
  std::vector<Endpoint> all;
  for (const DoorRow& row : kDoors) {
    if (ports_[row.door].listener) all.push_back({row.endpoint, row.key, advertised(row.door)});
  }
  return all;
}

bool Ports::are_configured() const {
  return std::ranges::any_of(ports_, [](const Port& port) { return port.wanted.configured; });
}

std::string Ports::describe() const {
  std::vector<std::string> doors;
  for (const DoorRow& row : kDoors) {
    if (!ports_[row.door].listener) continue;
    doors.push_back(
        std::string(row.name).append(row.door == kWeb ? " http://" : " ").append(to_string(address(row.door))));
  }
  return join(doors, ", ");
}

}  // namespace bobbin::cli

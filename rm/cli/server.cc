#include "rm/cli/server.h"

#include <glog/logging.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>

#include "rm/rpc/protocols/protocols.h"
#include "rm/rpc/transport/server.h"
#include "rm/thrift/server.h"
#include "scheduler/model/text.h"
#include "webapp/web_app.h"

namespace bobbin::cli {
namespace {

struct DoorRow {
  Server::Door door;
  std::string_view name;
  std::string_view endpoint;
  std::string_view key;
  conf::Address conf::AddressesSpec::* address;
};

// The web port opens last: those who wait for the server mostly ask there.
constexpr std::array<DoorRow, 5> kDoors{{
    {Server::kClients, "clients", "client", "yarn.resourcemanager.address", &conf::AddressesSpec::client},
    {Server::kMasters, "masters", "scheduler", "yarn.resourcemanager.scheduler.address",
     &conf::AddressesSpec::scheduler},
    {Server::kNodes, "nodes", "tracker", "yarn.resourcemanager.resource-tracker.address",
     &conf::AddressesSpec::tracker},
    {Server::kAdmin, "admin", "admin", "yarn.resourcemanager.admin.address", &conf::AddressesSpec::admin},
    {Server::kWeb, "web", "web", "yarn.resourcemanager.webapp.address", &conf::AddressesSpec::web},
}};

constexpr std::string_view kThriftKey = "bobbin.thrift.address";

constexpr std::size_t kMaxWebJobs = 64;
constexpr std::size_t kMaxWebBodyBytes = 4 << 20;
constexpr std::chrono::seconds kProxyTimeout{60};

Problem port_problem(const conf::Configuration& configuration, std::string_view key, const Error& error) {
  const auto* setting = configuration.properties.find(key);
  return {.origin = setting != nullptr ? setting->origin : Origin(),
          .key = std::string(key),
          .message = error.message + " Stop what holds that port, or choose another address."};
}

/// A name by which other machines can reach the address.
std::string advertised_host(const conf::Address& address) {
  if (address.host != "0.0.0.0" && address.host != "::") return address.host;
  utsname machine{};
  uname(&machine);
  return machine.nodename;
}

/// No one port may take all the descriptors: files and launches need some too.
std::size_t connection_limit(const conf::IpcSpec& ipc) {
  const std::size_t descriptors = net::raise_descriptor_limit();
  return ipc.max_connections > 0 ? ipc.max_connections : descriptors - (descriptors / 16);
}

Problems joined(Problems first, const Problems& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void log_problems(const Problems& problems) {
  for (const Problem& problem : problems) LOG(WARNING) << to_string(problem);
}

}  // namespace

Server::Server(net::EventLoop& loop, conf::Source source)
    : loop_(loop),
      source_(std::move(source)),
      clock_(loop, [this] { service_->run_timers(); }),
      environment_(loop, source_),
      web_worker_(loop, 1, kMaxWebJobs),
      web_sampler_(loop) {}

Server::~Server() = default;

Result<void, Problems> Server::start() {
  auto configuration = conf::load(source_);
  if (!configuration) return configuration.error();
  const Problems port_problems = bind(*configuration);

  service::Options options{.server_user = source_.variables.at("user.name")};
  if (port_problems.empty()) {
    note_free_ports(*configuration);
    options.web_address =
        to_string(net::Address{advertised_host(configuration->server.addresses.web), address(kWeb).port});
  }
  launcher_.emplace(loop_, rpc::LaunchPolicy{.retries = configuration->server.applications.launch_retries});
  auto service = service::Service::create(std::move(*configuration), options, {clock_, *launcher_, environment_});
  if (!service) return joined(service.error(), port_problems);
  if (!port_problems.empty()) return port_problems;
  service_ = std::move(*service);

  for (const DoorRow& row : kDoors) {
    if (const auto opened = open(row.door); !opened) {
      return Problems{port_problem(service_->configuration(), row.key, opened.error())};
    }
  }
  // Last of all, so that its default never takes a port that one of Hadoop's keys names.
  if (const auto opened = open_thrift(); !opened) {
    Problem problem = port_problem(service_->configuration(), kThriftKey, opened.error());
    if (service_->configuration().properties.find(kThriftKey) != nullptr) return Problems{problem};
    problem.severity = Problem::Severity::kWarning;
    problem.message += " Until then, this server has no Thrift port.";
    port_warnings_.push_back(std::move(problem));
  }
  return {};
}

Problems Server::bind(const conf::Configuration& configuration) {
  Problems problems;
  for (const DoorRow& row : kDoors) {
    const conf::Address& wanted = configuration.server.addresses.*row.address;
    auto listener = net::Listener::bind(loop_, {wanted.bind_host, wanted.port});
    if (listener) {
      listeners_.push_back(std::move(*listener));
    } else {
      problems.push_back(port_problem(configuration, row.key, listener.error()));
    }
  }
  return problems;
}

/// Puts each port that was left to the system into the settings, where /conf shows it to those who know only the web
/// port.
void Server::note_free_ports(conf::Configuration& configuration) {
  for (const DoorRow& row : kDoors) {
    const conf::Address& wanted = configuration.server.addresses.*row.address;
    if (wanted.port != 0) continue;
    const std::string taken = to_string(net::Address{wanted.host, address(row.door).port});
    configuration.properties.set(row.key, taken, configuration.properties.find(row.key)->origin);
    source_.overrides.emplace_back(row.key, taken);
  }
}

Result<void> Server::open(Door door) {
  // A proxied page takes two descriptors.
  if (door == kWeb) return open_web(net::raise_descriptor_limit() / 4);

  const conf::IpcSpec& ipc = service_->configuration().server.ipc;
  rpc::ServerLimits limits{.frame_bytes = static_cast<std::size_t>(ipc.max_request_bytes)};
  limits.streams.connections = connection_limit(ipc);
  limits.streams.buffered_bytes = std::max(limits.streams.buffered_bytes, 2 * limits.frame_bytes);
  switch (door) {
    case kClients:
      return serve(listeners_[door], rpc::client_protocol(*service_), limits);
    case kMasters:
      return serve(listeners_[door], rpc::master_protocol(*service_, latencies_.allocate), limits);
    case kNodes:
      return serve(listeners_[door], rpc::tracker_protocol(*service_, latencies_.heartbeat), limits);
    default:
      return serve(listeners_[door], rpc::admin_protocol(*service_), limits);
  }
}

Result<void> Server::open_web(std::size_t connections) {
  const auto fetch = [this](const net::Address& master, net::HttpRequest request, net::HttpFetched fetched) {
    net::http_fetch(loop_, master, std::move(request), kProxyTimeout, std::move(fetched));
  };
  web_ = std::make_unique<webapp::WebApp>(
      *service_, webapp::Surroundings{.offload = [this](auto job) { return web_worker_.submit(std::move(job)); },
                                      .fetch = fetch,
                                      .loopback = net::is_loopback(address(kWeb).host),
                                      .latencies = &latencies_});
  sample_for_web();

  net::HttpLimits limits{.body_bytes = kMaxWebBodyBytes, .timeout = service_->configuration().server.web.idle_timeout};
  limits.connections = std::min(limits.connections, connections);
  return net::serve_http(listeners_[kWeb], limits, [this](const auto& exchange) { web_->handle(exchange); });
}

Result<void> Server::open_thrift() {
  const conf::Address& wanted = service_->configuration().server.addresses.thrift;
  auto listener = net::Listener::bind(loop_, {wanted.bind_host, wanted.port});
  if (!listener) return listener.error();
  Result<void> opened =
      thrift::serve(*listener, *service_, latencies_, connection_limit(service_->configuration().server.ipc));
  if (opened) thrift_listener_.emplace(std::move(*listener));
  return opened;
}

std::optional<net::Address> Server::thrift_address() const {
  return thrift_listener_ ? std::optional(thrift_listener_->address()) : std::nullopt;
}

std::vector<std::string_view> Server::address_keys() {
  std::vector<std::string_view> keys{kThriftKey};
  for (const DoorRow& row : kDoors) keys.push_back(row.key);
  return keys;
}

std::vector<Server::Endpoint> Server::endpoints() const {
  const conf::AddressesSpec& wanted = service_->configuration().server.addresses;
  std::vector<Endpoint> all;
  all.reserve(kDoors.size() + 1);
  for (const DoorRow& row : kDoors) {
    all.push_back({row.endpoint, row.key, {advertised_host(wanted.*row.address), address(row.door).port}});
  }
  if (const auto thrift = thrift_address())
    all.push_back({"thrift", kThriftKey, {advertised_host(wanted.thrift), thrift->port}});
  return all;
}

void Server::sample_for_web() {
  web_->sample();
  web_sampler_.start(webapp::WebApp::kSampleInterval, [this] { sample_for_web(); });
}

void Server::announce() const {
  const conf::Configuration& configuration = service_->configuration();
  log_problems(configuration.warnings);
  log_problems(port_warnings_);
  if (configuration.server.addresses.thrift.configured || std::ranges::any_of(kDoors, [&](const auto& row) {
        return (configuration.server.addresses.*row.address).configured;
      })) {
    LOG(WARNING) << "User names are taken on trust: whoever can reach these addresses can act as any user.";
  }
  std::vector<std::string> doors;
  doors.reserve(kDoors.size());
  for (const DoorRow& row : kDoors) {
    doors.push_back(
        std::string(row.name).append(row.door == kWeb ? " http://" : " ").append(to_string(address(row.door))));
  }
  if (thrift_listener_) doors.push_back("thrift " + to_string(thrift_listener_->address()));
  LOG(INFO) << "Bobbin is ready: " << join(doors, ", ");
}

void Server::reload() {
  if (service_->configuration().server.mutation.enabled) {
    LOG(WARNING) << "Nothing was reloaded: the queues are kept in the memory store. Use yarn schedulerconf.";
    return;
  }
  service_->admin().reload_queues(std::nullopt, false, [](const Problems& problems) {
    log_problems(problems);
    LOG(INFO) << (has_errors(problems) ? "Nothing was reloaded." : "The queues were reloaded.");
  });
}

}  // namespace bobbin::cli

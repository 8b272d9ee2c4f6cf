#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "conf/load.h"
#include "rm/cli/system/system_clock.h"
#include "rm/cli/system/system_environment.h"
#include "rm/net/listener.h"
#include "rm/rpc/nodes/node_launcher.h"
#include "rm/service/reports/latencies.h"
#include "rm/service/service.h"

namespace bobbin::webapp {
class WebApp;
}

namespace bobbin::cli {

/// The whole ResourceManager: the service, wired to this machine and to its ports. The loop must not run once this
/// is destroyed.
class Server {
 public:
  enum Door : uint8_t { kClients, kMasters, kNodes, kAdmin, kWeb };

  /// A port, as others reach it.
  struct Endpoint {
    /// As cluster.json has it.
    std::string_view name;
    /// The setting that chooses it.
    std::string_view key;
    net::Address address;
  };

  static std::vector<std::string_view> address_keys();

  Server(net::EventLoop& loop, conf::Source source);
  ~Server();

  /// Reads the configuration and, only if all is well, opens the ports. Fails with every problem.
  Result<void, Problems> start();

  // These are for a server that has started.

  /// Logs the configuration's warnings, and that the server is ready.
  void announce() const;
  /// Reloads the queues, and logs how that went.
  void reload();
  const net::Address& address(Door door) const { return listeners_[door].address(); }
  service::Service& service() { return *service_; }
  /// Empty if the default port was taken.
  std::optional<net::Address> thrift_address() const;
  std::vector<Endpoint> endpoints() const;

 private:
  Problems bind(const conf::Configuration& configuration);
  void note_free_ports(conf::Configuration& configuration);
  Result<void> open(Door door);
  Result<void> open_web(std::size_t connections);
  Result<void> open_thrift();
  void sample_for_web();

  net::EventLoop& loop_;
  conf::Source source_;
  SystemClock clock_;
  SystemEnvironment environment_;
  std::optional<rpc::NodeLauncher> launcher_;
  std::unique_ptr<service::Service> service_;
  service::Latencies latencies_;
  std::unique_ptr<webapp::WebApp> web_;
  net::Worker web_worker_;
  net::Timer web_sampler_;
  /// By `Door`.
  std::vector<net::Listener> listeners_;
  std::optional<net::Listener> thrift_listener_;
  Problems port_warnings_;
};

}  // namespace bobbin::cli

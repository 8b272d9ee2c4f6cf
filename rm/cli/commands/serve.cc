#include <glog/logging.h>
#include <unistd.h>

#include <boost/program_options/value_semantic.hpp>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <optional>

#include "rm/cli/commands/configuration.h"
#include "rm/cli/server.h"
#include "rm/cli/system/heap.h"
#include "rm/cli/testing/ephemeral_folder.h"
#include "rm/cli/testing/simulation.h"

namespace bobbin::cli {
namespace {

constexpr std::chrono::milliseconds kParentCheckInterval{200};

void describe_serve(po::options_description& options) {
  describe_configuration(options);
  options.add_options()("ephemeral", po::value<std::string>()->value_name("DIR"),
                        "Take free ports on loopback and, once ready, write yarn-site.xml and cluster.json into DIR.");
  options.add_options()("exit-with-parent", "Stop when the process that started this one ends.");
  options.add_options()("simulated-nodes", po::value<std::vector<std::string>>()->value_name("NODES"),
                        "Add nodes that hold containers and run nothing. NODES is COUNT:MB,VCORES[,TYPE:N][@LABEL], "
                        "such as 4:8192,8. May be repeated.");
}

std::vector<NodeGroup> simulated_groups(const po::variables_map& values) {
  if (!values.contains("simulated-nodes")) return {};
  auto groups = parse_node_groups(values["simulated-nodes"].as<std::vector<std::string>>());
  if (!groups) throw po::error("--simulated-nodes: " + groups.error().message);
  return std::move(*groups);
}

int refuse_to_start(const Problems& problems) {
  print_problems(problems);
  std::cerr << "Bobbin did not start.\n";
  return 1;
}

int refuse_option(const char* option, const Error& error) {
  return refuse_to_start({Problem{.key = option, .message = error.message}});
}

/// Polls, because the kernel's own signal would come when the parent's thread ends, and test runners start servers
/// from short-lived threads.
void stop_when_orphaned(net::EventLoop& loop, net::Timer& timer, pid_t parent) {
  if (getppid() != parent) return loop.stop();
  timer.start(kParentCheckInterval, [&loop, &timer, parent] { stop_when_orphaned(loop, timer, parent); });
}

int serve(const po::variables_map& values) {
  const pid_t parent = getppid();
  prefer_huge_pages();
  // A reader of the log that goes away must not end the server.
  std::signal(SIGPIPE, SIG_IGN);
  conf::Source source = configuration_source(values);
  // Without this, the C library looks at the file again for every line of the log.
  setenv("TZ", ":/etc/localtime", 0);
  const std::vector<NodeGroup> groups = simulated_groups(values);
  Simulation::prepare(groups, source);
  std::optional<EphemeralFolder> folder;
  if (values.contains("ephemeral")) {
    EphemeralFolder::prepare(source);
    folder.emplace(values["ephemeral"].as<std::string>());
    if (const auto claimed = folder->claim(); !claimed) return refuse_option("--ephemeral", claimed.error());
  }

  net::EventLoop loop;
  Server server(loop, std::move(source));
  loop.on_signal(SIGHUP, [&] { server.reload(); });
  const char* needs_service = folder ? "--ephemeral" : groups.empty() ? "" : "--simulated-nodes";
  if (const auto started = server.start(needs_service); !started) return refuse_to_start(started.error());
  std::optional<Simulation> simulation;
  if (!groups.empty()) {
    const auto started = simulation.emplace(loop, server.service()).start(groups);
    if (!started) return refuse_option("--simulated-nodes", started.error());
  }

  for (const int signal : {SIGTERM, SIGINT}) loop.on_signal(signal, [&] { loop.stop(); });
  net::Timer parent_check(loop);
  if (values.contains("exit-with-parent")) loop.post([&] { stop_when_orphaned(loop, parent_check, parent); });
  if (folder) {
    if (const auto written = folder->publish(server); !written) return refuse_option("--ephemeral", written.error());
  }
  server.announce();
  loop.run();

  if (folder) folder->withdraw();
  server.stop();
  if (server.failure()) LOG(ERROR) << *server.failure();
  LOG(INFO) << "Bobbin has stopped.";
  // All that was acknowledged is stored, and unwinding would wait for look-ups and scripts that are still running.
  std::_Exit(server.failure() ? 1 : 0);
}

}  // namespace

const Command kServe{"serve", "Run the ResourceManager until SIGTERM or SIGINT. SIGHUP reloads the queues.",
                     describe_serve, serve};

}  // namespace bobbin::cli

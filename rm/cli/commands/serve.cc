#include <glog/logging.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "rm/cli/commands/configuration.h"
#include "rm/cli/server.h"

namespace bobbin::cli {
namespace {

int refuse_to_start(const Problems& problems) {
  print_problems(problems);
  std::cerr << "Bobbin did not start.\n";
  return 1;
}

int serve(const po::variables_map& values) {
  // A reader of the log that goes away must not end the server.
  std::signal(SIGPIPE, SIG_IGN);
  net::EventLoop loop;
  Server server(loop, configuration_source(values));
  loop.on_signal(SIGHUP, [&] { server.reload(); });
  if (const auto started = server.start(); !started) return refuse_to_start(started.error());
  for (const int signal : {SIGTERM, SIGINT}) loop.on_signal(signal, [&] { loop.stop(); });
  server.announce();
  loop.run();

  LOG(INFO) << "Bobbin has stopped.";
  // There is nothing to save, and unwinding would wait for look-ups and scripts that are still running.
  std::_Exit(0);
}

}  // namespace

const Command kServe{"serve", "Run the ResourceManager until SIGTERM or SIGINT. SIGHUP reloads the queues.",
                     describe_configuration, serve};

}  // namespace bobbin::cli

#include <iostream>

#include "rm/cli/commands/configuration.h"
#include "rm/rpc/protocols/protocols.h"
#include "rm/rpc/transport/client.h"

namespace bobbin::cli {
namespace {

int report_reload(const rpc::Answer& answer) {
  if (answer) {
    std::cout << "The queues were reloaded.\n";
    return 0;
  }
  std::cerr << answer.error().message << "\n";
  if (answer.error().exception.empty()) std::cerr << "Is the server running, with the same --conf and -D?\n";
  return 1;
}

int reload(const po::variables_map& values) {
  const conf::Source source = configuration_source(values);
  // The server reads the files itself. Reading them here finds its address, and warnings, which its reply cannot carry.
  const auto configuration = conf::load(source);
  print_problems(configuration ? configuration->warnings : configuration.error());
  if (!configuration) {
    std::cerr << "Nothing was reloaded.\n";
    return 1;
  }
  net::EventLoop loop;
  int status = 1;
  rpc::call_once(loop,
                 {.server = address_to_dial(configuration->server.addresses.admin),
                  .protocol = rpc::kAdminProtocol,
                  .method = "refreshQueues",
                  .user = calling_user(source)},
                 [&](const rpc::Answer& answer) {
                   status = report_reload(answer);
                   loop.stop();
                 });
  loop.run();
  return status;
}

}  // namespace

const Command kReload{"reload", "Have the running server reload its queues: all of the changes, or none.",
                      describe_configuration, reload};

}  // namespace bobbin::cli

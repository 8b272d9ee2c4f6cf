// web_stage SCENARIO: plays a scenario on a simulated cluster, and then serves the web port of what it has left, on
// loopback. Its clock stands still from then on. It prints its URL when ready, and ends with its parent.

#include <glog/logging.h>
#include <sys/prctl.h>

#include <csignal>
#include <filesystem>
#include <iostream>

#include "rm/service/reports/latencies.h"
#include "rm/sim/scenario/player.h"
#include "webapp/web_app.h"

namespace bobbin {
namespace {

int stage(const std::filesystem::path& file) {
  const auto text = conf::Files().read(file);
  CHECK(text) << text.error().message;
  const std::vector<sim::Step> steps = sim::parse_scenario(*text);

  const service::Latencies unmeasured;
  std::optional<webapp::WebApp> web;
  sim::Player player(file.parent_path(), steps, [&](service::Service& service) {
    web.emplace(service, webapp::Surroundings{.latencies = &unmeasured});
    return sim::RestHandler();
  });
  for (const sim::Step& step : steps) {
    player.run(step);
    if (web && step.verb() == "sleep") web->sample();
  }
  CHECK(web) << "the scenario never starts a server";

  net::EventLoop loop;
  auto listener = net::Listener::bind(loop, {"127.0.0.1", 0});
  CHECK(listener && net::serve_http(*listener, {}, [&](const auto& exchange) { web->handle(exchange); }));
  std::cout << "http://" << net::to_string(listener->address()) << '\n' << std::flush;
  loop.run();
  return 0;
}

}  // namespace
}  // namespace bobbin

int main(int argc, char** argv) {
  FLAGS_logtostderr = true;
  FLAGS_minloglevel = google::GLOG_ERROR;
  google::InitGoogleLogging(argv[0]);
  CHECK_EQ(argc, 2) << "usage: web_stage SCENARIO";
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  try {
    return bobbin::stage(std::filesystem::absolute(argv[1]));
  } catch (const std::exception& error) {
    std::cerr << "web_stage: " << error.what() << '\n';
    return 1;
  }
}

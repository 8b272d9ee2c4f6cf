#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <boost/json/parse.hpp>
#include <optional>
#include <string>

#include "rm/sim/cluster/cluster.h"
#include "webapp/web_app.h"

namespace bobbin::webapp {

using ::testing::HasSubstr;
using ::testing::Not;

inline std::string read_test_file(const std::string& path) { return *conf::Files().read(BOBBIN_TESTS_DIR "/" + path); }

inline net::HttpResponse ask_web(WebApp& web, net::HttpRequest request) {
  return sim::answer_of<net::HttpResponse>([&](auto done) { web.handle(std::move(request), std::move(done)); });
}

inline std::string header_of(const net::HttpResponse& reply, std::string_view name) {
  return std::string(net::find_header(reply.headers, name).value_or(""));
}

/// A cluster with the queues a and b, one node, and alice's running application in a. Change the site, then `start`.
class Web : public ::testing::Test {
 protected:
  Web() {
    cluster.site().capacity = {{"root.queues", "a,b"}, {"root.a.capacity", "50"}, {"root.b.capacity", "50"}};
    cluster.site().machine("n1");
  }

  void start(Surroundings surroundings = {}, const sim::Job& job = {.nickname = "x", .queue = "a"}) {
    ASSERT_TRUE(cluster.start());
    cluster.add_node("n1", {8192, 8}).join();
    app = *cluster.submit(job);
    id = to_string(app->id());
    cluster.settle();
    web.emplace(cluster.server().service(), std::move(surroundings));
  }

  net::HttpResponse send(std::string method, std::string target, std::string body = "", net::HttpHeaders headers = {}) {
    return ask_web(*web, {std::move(method), std::move(target), std::move(headers), std::move(body)});
  }
  net::HttpResponse get(std::string target, net::HttpHeaders headers = {}) {
    return send("GET", std::move(target), "", std::move(headers));
  }
  /// The part of a JSON reply that a JSON pointer names.
  boost::json::value json_at(std::string target, std::string_view pointer, net::HttpHeaders headers = {}) {
    return boost::json::parse(get(std::move(target), std::move(headers)).body).at_pointer(pointer);
  }

  sim::Cluster cluster;
  std::optional<WebApp> web;
  sim::Application* app = nullptr;
  std::string id;
};

}  // namespace bobbin::webapp

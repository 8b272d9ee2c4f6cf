#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "rm/sim/cluster/cluster.h"
#include "rm/sim/scenario/step.h"

namespace bobbin::sim {

struct RestCall {
  std::string method;
  /// The path and query.
  std::string target;
  std::vector<std::pair<std::string, std::string>> headers;
  std::string body;
};

struct RestReply {
  int status = 0;
  bool is_json = false;
  std::string body;
};

using RestHandler = std::function<RestReply(const RestCall&)>;
/// Puts a REST API in front of a service. The handler is dropped before the service is.
using RestFactory = std::function<RestHandler(service::Service&)>;

/// Makes a scenario's REST calls, in which "{a1}", "{n1}" and "{web}" stand for ids and addresses.
class RestClient {
 public:
  RestClient(Cluster& cluster, RestHandler handler) : cluster_(cluster), handler_(std::move(handler)) {}

  /// The status and, for a GET, the masked JSON.
  Lines call(const Step& step) const;
  Lines queues(const Step& step) const;

 private:
  RestReply send(const std::string& method, std::string target, std::string body) const;
  /// Pairs of a name in braces and the text that it stands for.
  std::vector<std::pair<std::string, std::string>> names() const;

  Cluster& cluster_;
  RestHandler handler_;
};

}  // namespace bobbin::sim

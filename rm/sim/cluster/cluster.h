#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rm/sim/cluster/application.h"
#include "rm/sim/cluster/node.h"
#include "rm/sim/cluster/server.h"
#include "rm/sim/cluster/site.h"

namespace bobbin::sim {

/// What a simulated user submits.
struct Job {
  /// Events call the application by this, and it is the application's name unless `name` is set.
  std::string nickname;
  std::optional<std::string> name;
  std::string user = "alice";
  std::string queue = "default";
  std::string type = "YARN";
  std::vector<std::string> tags;
  Resource master_size{1024, 1};
  std::optional<std::string> label, master_label;
  std::optional<int32_t> priority;
  std::optional<int64_t> lifetime_seconds;
  int32_t attempts = 1;
  bool unmanaged = false;
  bool keep_containers = false;
};

/// A server with simulated nodes, masters and users around it. Fill in `site()`, `start()`, and act. Nothing happens
/// by itself: nodes heartbeat and masters call only when told to, and the same calls always give the same events.
/// Any call may throw a `Fault`.
class Cluster {
 public:
  /// The time that a heartbeat takes. It is short because a server caps requests at the largest node's size after
  /// its first 10 s, which most of Hadoop's recorded runs did not reach.
  static constexpr Duration kTick{1};

  Cluster() = default;
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  Site& site() { return site_; }
  Server& server() { return server_; }
  /// In the order in which they were added. References to them stay good.
  std::deque<Node>& nodes() { return nodes_; }
  std::deque<Application>& applications() { return applications_; }
  Node* find_node(std::string_view name);
  Application* find_application(std::string_view nickname);

  /// Starts the server on the site's files, in place of any that runs.
  Result<void, Problems> start() { return server_.start(site_.files()); }
  /// Brings nodes and masters back to a server that was started anew.
  Result<void> rejoin();
  /// Writes the site's files and has the queues reloaded.
  Result<void> refresh(const std::string& user = kAdministrator);

  /// A node that has yet to `join`.
  Node& add_node(const std::string& name, const Resource& size);
  Result<void> relabel(const Node& node, std::vector<std::string> labels, const std::string& user = kAdministrator);
  /// An application that its queue turns down is a success here, and shows as FAILED.
  Result<Application*> submit(const Job& job);

  /// Every master does what it would do now.
  void observe(Events& events);
  /// One heartbeat if the node is present, and then `observe`.
  void beat(Node& node, Events& events);
  /// A heartbeat from each node.
  Events round();
  /// Rounds, until so many in a row bring no event.
  void settle(int quiet_rounds = 3);
  /// Rounds with time between them for timers to act, until none has brought an event for so long.
  void converge(Duration quiet);

 private:
  Site site_;
  Server server_;
  std::deque<Node> nodes_;
  std::deque<Application> applications_;
};

/// "n1 SHUTDOWN", unless the node was told to carry on.
void note_action(const Node& node, service::NodeAction action, Events& events);

}  // namespace bobbin::sim

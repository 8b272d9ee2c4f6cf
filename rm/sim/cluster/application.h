#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rm/sim/cluster/node.h"
#include "rm/sim/cluster/server.h"

namespace bobbin::sim {

/// What happened, in the words of a scenario's answers: "a1 +2 1024,1 on n1 priority=1".
using Events = std::vector<std::string>;

/// The outstanding count of one kind of container.
struct Ask {
  int32_t count = 1;
  Resource size{1024, 1};
  int32_t priority = 1;
  int64_t request_id = 0;
  std::optional<std::string> label;
  /// The nodes that it prefers or, if `strict`, insists on.
  std::vector<const Node*> nodes;
  bool strict = false;
};

/// A submitted application: the client that watches it, and the master that asks for containers and starts them.
class Application {
 public:
  Application(Server& server, std::deque<Node>& nodes, std::string name, std::string user, const ApplicationId& id);

  const std::string& name() const { return name_; }
  const std::string& user() const { return user_; }
  const ApplicationId& id() const { return id_; }
  service::ApplicationReport report() const;
  /// Whether its master is registered. The master's calls below need that.
  bool running() const { return registered_; }
  /// As the master was last told.
  const Resource& headroom() const { return headroom_; }
  /// Where the containers that the master knows of run, its own included, oldest first.
  const std::map<ContainerId, Node*>& containers() const { return containers_; }

  /// Does what its master would do now: registers once launched, and calls `allocate`. Adds what has happened to the
  /// application since the last call.
  void observe(Events& events);

  Result<void> ask(const Ask& ask);
  Result<void> blacklist(const Node& node);
  /// Gives back its oldest workers.
  Result<void> release(std::size_t count);
  /// Its oldest workers exit.
  void complete(std::size_t count);
  /// The master unregisters and exits.
  Result<void> finish(core::FinalStatus status);
  /// The master exits without a word.
  void crash() { end_master(1); }
  /// After a restart of the server, the master must be told to register again, and does.
  Result<void> rejoin();

 private:
  void follow(const AttemptId& attempt, bool unmanaged, Events& events);
  Result<void> register_master();
  void forget_master();
  void end_master(int32_t exit_status);
  Result<void> allocate(service::AllocateRequest request);
  void start_worker(const service::Grant& grant);
  std::vector<ContainerId> take_workers(std::size_t count);
  Node& node(const NodeId& id) const;

  Server& server_;
  std::deque<Node>& nodes_;
  std::string name_;
  std::string user_;
  ApplicationId id_;
  bool over_ = false;

  /// The last attempt whose master started.
  AttemptId attempt_;
  security::Token token_;
  bool registered_ = false;
  std::optional<ContainerId> master_container_;
  int32_t response_id_ = 0;
  Resource headroom_;
  std::map<ContainerId, Node*> containers_;
  std::set<ContainerId> ending_;
  std::set<NodeId> node_tokens_;
  /// Containers got ('+') and lost ('-') since `observe`, counted by the rest of their event.
  std::map<std::pair<char, std::string>, int> changes_;
};

}  // namespace bobbin::sim

#pragma once

#include <optional>
#include <span>
#include <string>

#include "rm/sim/cluster/cluster.h"
#include "rm/sim/scenario/rest_client.h"
#include "rm/sim/scenario/step.h"

namespace bobbin::sim {

struct Answer {
  Lines lines;
  /// What the server said with a refusal. It is never compared.
  Lines remarks;
};

/// Carries out one scenario's commands, with the same calls in the same order as the Java player in tests/parity.
class Player {
 public:
  /// `file` steps name paths from `folder`. `steps` is the whole scenario, since a server must know at its start about
  /// the racks, users and labels of later steps.
  Player(std::string folder, std::span<const Step> steps, RestFactory rest_factory, DoorFactory door_factory = {});

  /// Runs the step, lets every master call, and audits the books. Throws a `Fault` if the scenario cannot go on.
  Answer run(const Step& step);

 private:
  /// Empty if the step is not of the function's kind.
  using Outcome = std::optional<Result<void>>;

  void prepare(const Step& step);
  bool configure(const Step& step);
  void start();
  Result<void> perform(const Step& step);
  Outcome administer(const Step& step);
  Outcome drive_nodes(const Step& step);
  Outcome drive_client(const Step& step);
  Outcome drive_master(const Step& step);
  Outcome inspect(const Step& step);

  Result<void> add_node(const Step& step);
  Result<void> submit(const Step& step);
  Ask ask_of(const Step& step);
  void say_holdings(bool by_node);
  Result<void> say(std::string line);
  /// Says "ok" unless the call was refused.
  Result<void> confirm(Result<void> result) { return result ? say("ok") : std::move(result); }

  Node& node(const std::string& name);
  Resource size(const Step& step, std::string_view fallback);
  service::Service& service() { return cluster_.server().service(); }
  Door& door() { return cluster_.server().door(); }

  std::string folder_;
  RestFactory rest_factory_;
  Cluster cluster_;
  std::optional<RestClient> rest_;
  Answer answer_;
};

}  // namespace bobbin::sim

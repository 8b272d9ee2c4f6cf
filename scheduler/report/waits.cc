#include "scheduler/report/waits.h"

#include "scheduler/allocation/locality.h"
#include "scheduler/limits/master_limit.h"
#include "scheduler/limits/queue_limit.h"
#include "scheduler/limits/user_limit.h"
#include "scheduler/quotas/quota_rules.h"

namespace bobbin::scheduler {
namespace {

Blocker why_not_activated(const State& state, const Application& app) {
  if (app.stage == Stage::kHeld) return check_parallel_apps(state, app).value_or(blocker::AwaitsActivation{});
  const Resource limit = master_limit(state, app.queue, app.master_partition);
  if (auto in_leaf = check_master_limit(state, app, limit)) return *in_leaf;
  const Resource per_user =
      user_master_limit(state, app.queue, app.master_partition, limit, state.members[app.member].weight);
  return check_user_master_limit(state, app, per_user).value_or(blocker::AwaitsActivation{});
}

std::optional<Blocker> check_limits(const State& state, const Application& app, const Request& request) {
  const Lane lane{request.partition};
  const Resource& size = request.anywhere.size;
  const Resource& total = state.partitions[lane.partition].total;
  const Resource free = total - state.usage(QueueTree::root(), lane.partition).used;
  if (auto maximum = check_maximums(state, app.queue, lane, size)) {
    // A maximum of the whole partition is no setting to raise.
    if (!state.calculator().fits(total, std::get<blocker::QueueMax>(*maximum).limit)) return maximum;
    return blocker::NodeFull{lane.partition, size, max_each(free, {})};
  }
  const Member& member = state.members[app.member];
  const Resource limit = user_limit(state, app.queue, lane, member);
  const Resource& used = member.charged[lane.partition];
  if (state.compare(used, limit) > 0) return blocker::UserLimit{app.queue, lane.partition, used, limit};
  return std::nullopt;
}

Blocker survey_nodes(const State& state, const Application& app, const Request& request) {
  const Resource& size = request.anywhere.size;
  Resource most_free;
  Resource largest;
  bool blacklisted = false;
  for (NodeKey key{0}; key.index < state.nodes.bound(); ++key.index) {
    if (!state.nodes.contains(key) || state.nodes[key].partition != request.partition) continue;
    const Node& node = state.nodes[key];
    largest = max_each(largest, node.total);
    if (node.closed || node.reservation) continue;
    if (!state.calculator().fits(size, node.free())) {
      most_free = state.greater(most_free, node.free());
    } else if (check_blacklist(app, node)) {
      blacklisted = true;
    } else {
      return blocker::AwaitsTurn{};
    }
  }
  if (blacklisted) return blocker::Blacklisted{};
  if (!state.calculator().fits(size, largest)) return blocker::TooLarge{request.partition, size, largest};
  return blocker::NodeFull{request.partition, size, most_free};
}

Blocker why_no_node(const State& state, const Application& app, const Request& request, NodeSurveys& surveys) {
  if (!request.anywhere.relax) return blocker::LocalityWait{.strict = true};
  if (auto wait = check_anywhere_wait(state, request, request.offers + 1)) return *wait;
  if (!app.blacklist.empty() || !app.master_blacklist.empty()) return survey_nodes(state, app, request);
  const auto [survey, is_new] = surveys.try_emplace({request.partition, request.anywhere.size});
  if (is_new) survey->second = survey_nodes(state, app, request);
  return survey->second;
}

}  // namespace

std::optional<Blocker> why_waiting(const State& state, AppKey app) {
  NodeSurveys surveys;
  return why_waiting(state, app, surveys);
}

std::optional<Blocker> why_waiting(const State& state, AppKey key, NodeSurveys& surveys) {
  const Application& app = state.apps[key];
  if (app.requests.empty()) return std::nullopt;
  const Request& request = app.requests.begin()->second;
  const Queue& queue = state.tree[app.queue];
  if (queue.detached) return blocker::QueueGone{app.queue};
  if (state.partitions[request.partition].nodes == 0) return blocker::NoNodes{request.partition};
  if (auto quota = check_quotas(state, app, request.anywhere.size); quota && request.reserved.empty()) return quota;
  if (app.stage != Stage::kActive) return why_not_activated(state, app);
  if (!queue.can_access(request.partition)) return blocker::WrongPartition{app.queue, request.partition};
  if (!state.calculator().fits(request.anywhere.size, state.largest_node)) {
    return blocker::TooLarge{request.partition, request.anywhere.size, state.largest_node};
  }
  if (std::ssize(request.reserved) >= request.anywhere.count) {
    return blocker::Reserved{static_cast<int32_t>(request.reserved.size())};
  }
  if (auto limit = check_limits(state, app, request)) return limit;
  return why_no_node(state, app, request, surveys);
}

}  // namespace bobbin::scheduler

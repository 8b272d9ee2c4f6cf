#include <algorithm>
#include <map>

#include "scheduler/allocation/locality.h"
#include "scheduler/explain/parts.h"
#include "scheduler/limits/master_limit.h"
#include "scheduler/limits/user_limit.h"
#include "scheduler/model/text.h"
#include "scheduler/queues/blame.h"
#include "scheduler/report/phrases.h"
#include "scheduler/report/setting_sites.h"

namespace bobbin::scheduler {
namespace {

constexpr std::size_t kMaxPlacesNamed = 5;

class Deriver : Phrases {
 public:
  Deriver(const State& state, const Stall& stall)
      : Phrases(state, stall.app), stall_(stall), request_(app_.requests.at(stall.request)) {}

  std::vector<Figure> run() && {
    std::visit([&](const auto& why) { derive(why); }, stall_.blocker);
    return std::move(figures_);
  }

 private:
  void derive(const blocker::ParallelApps& why) {
    add_count("running", why.running, "admitted, even if their masters still wait");
    if (why.queue) {
      add_count("limit", why.limit, source(locate_setting(state_.tree, why.queue, "max-parallel-apps")));
      return;
    }
    const bool own = state_.spec().user_max_parallel_apps.contains(user_name());
    add_count("limit", why.limit,
              own ? user_parallel_apps_key(user_name()) : concat({kCapacityPrefix, "user.max-parallel-apps"}));
  }

  void derive(const blocker::AmLimit& why) {
    const Queue& leaf = state_.tree[why.queue];
    const QueueCapacity& capacity = leaf.capacity(why.partition);
    const Resource base = master_limit_base(state_, why.queue, why.partition);
    const std::string percent = as_percent(capacity.max_am_percent);
    add_size("used", why.used, "by the masters that were admitted, whether they run yet or not");
    add_size("needed", why.needed, app_.unmanaged ? "an unmanaged master counts as one smallest container" : "");
    if (why.per_user && leaf.user_limit_factor != -1) {
      add_size("limit", why.limit, percent + " of the guarantee x user's share x user-limit-factor" + rounded());
      add("user's share", as_percent(user_master_share(state_, why.queue, state_.members[app_.member].weight)),
          "an equal share among the users, and at least minimum-user-limit-percent");
      add_setting(why.queue, "user-limit-factor", leaf.user_limit_factor);
    } else if (why.per_user || base == capacity.effective_min) {
      add_size("limit", why.limit, percent + " of the guarantee" + rounded());
    } else {
      add_size("limit", why.limit, percent + " of what is open to the queue" + rounded());
      add_size("open to the queue", base, "its maximum, or what others left of it at the last offer");
    }
    SettingSite site = locate_setting(state_.tree, why.queue, label(why.partition), "maximum-am-resource-percent");
    if (site.written == nullptr) site = locate_setting(state_.tree, why.queue, "maximum-am-resource-percent");
    add("maximum-am-resource-percent", show_number(capacity.max_am_percent), source(site));
    if (why.per_user || base == capacity.effective_min) add_guarantee(why.queue, why.partition);
  }

  void derive(const blocker::QueueMax& why) {
    const Resource& reserved = state_.usage(why.queue, why.partition).reserved;
    add_size(
        "used", why.used,
        concat({"by all in ", path(why.queue), reserved.is_zero() ? "" : ", " + size(reserved) + " as reservations"}));
    add_size("needed", why.needed, "for one container");
    const Resource& total = state_.partitions[why.partition].total;
    for (QueueKey key = why.queue; key != QueueTree::root(); key = state_.queues[key].parent) {
      const Resource& maximum = state_.tree[key].capacity(why.partition).effective_max;
      if (maximum == total) break;
      add_size(key == why.queue ? "limit" : "maximum of " + path(key), maximum, maximum_source(key, why.partition));
    }
    add_total(why.partition);
  }

  void derive(const blocker::UserLimit& why) {
    const Queue& leaf = state_.tree[why.queue];
    const float weight = state_.members[app_.member].weight;
    const Resource ceiling = user_ceiling(state_, why.queue, stall_.lane);
    const bool at_ceiling = state_.compare(base_user_limit(state_, why.queue, stall_.lane), ceiling) >= 0;
    add_size("used", why.used, "by all the user's applications here; the last container may overshoot");
    add_size("limit", why.limit,
             concat({at_ceiling ? "the ceiling" : "the larger of the equal and the least share", rounded(),
                     weight == 1 ? "" : ", x the user's weight of " + show_number(weight)}));
    if (!at_ceiling) {
      add_size("equal share", equal_user_share(state_, why.queue, why.partition),
               concat({"what the ", count_of(state_.leaf(why.queue).active_users, "user"),
                       " with demand hold, and one smallest container, shared out"}));
      const Resource divisible = divisible_capacity(state_, why.queue, why.partition);
      add_size("least share", scale_down(divisible, leaf.user_limit_percent / 100.0),
               concat({"minimum-user-limit-percent of ", size(divisible),
                       ": the guarantee, or once that is used up, "
                       "the queue's use and one smallest container"}));
      add_setting(why.queue, "minimum-user-limit-percent", leaf.user_limit_percent);
    }
    const bool by_factor = leaf.user_limit_factor != -1 && !leaf.capacity(why.partition).effective_min.is_zero();
    add_size("ceiling", ceiling, by_factor ? "the guarantee x user-limit-factor" : "the queue's maximum");
    if (by_factor) add_setting(why.queue, "user-limit-factor", leaf.user_limit_factor);
    add_guarantee(why.queue, why.partition);
  }

  void derive(const blocker::QuotaResources& why) {
    const QuotaAccount account = quota_account(why.entry, app_.queue);
    const std::size_t type = short_type(why);
    const auto add_amount = [&](std::string name, const Resource& resource, std::string derivation) {
      Resource of_type;
      of_type[type] = resource[type];
      figures_.push_back({std::move(name), amount(resource, type), std::move(derivation), of_type});
    };
    add_amount("used", why.used, concat({"by ", holder(account), " in and below ", path(account.queue)}));
    add_amount("needed", why.needed, "for one container");
    add_amount("limit", why.limit, source(locate_quota(state_.tree, account, "maximum-resources")));
  }

  void derive(const blocker::QuotaApps& why) {
    const QuotaAccount account = quota_account(why.entry, app_.queue);
    add_count("running", why.running, concat({"of ", holder(account), " in and below ", path(account.queue)}));
    add_count("limit", why.limit, source(locate_quota(state_.tree, account, "maximum-applications")));
  }

  void derive(const blocker::WrongPartition& why) {
    const Queue& leaf = state_.tree[why.queue];
    if (leaf.can_access(why.partition)) {
      add("ordering-policy", std::string(to_string(leaf.app_order)),
          source(locate_setting(state_.tree, why.queue, "ordering-policy")));
      return;
    }
    QueueKey owner = why.queue;
    while (!state_.tree[owner].settings->accessible_labels && state_.tree[owner].parent)
      owner = state_.tree[owner].parent;
    add("accessible-node-labels", leaf.accessible_labels.empty() ? "none" : join(leaf.accessible_labels, ","),
        source(locate_setting(state_.tree, owner, "accessible-node-labels")));
  }

  void derive(const blocker::BorrowingWait& why) {
    add_count("next offer", why.offers, "a heartbeat that reaches the request is an offer");
    add_count("offers needed", why.needed, "one for each node of the cluster");
  }

  void derive(const blocker::LocalityWait& why) {
    add_places();
    if (why.strict) return add_nodes();
    add_count("next offer", why.offers, "a heartbeat that reaches the request is an offer");
    add_count("offers needed", why.needed,
              state_.spec().rack_locality_additional_delay >= 0
                  ? "more than node-locality-delay + rack-locality-additional-delay, or than there are nodes"
                  : "more than the containers wanted x the share of the nodes that it names");
  }

  void derive(const blocker::Blacklisted& /*why*/) {
    const PlaceSet& blacklist = app_.awaits_master ? app_.master_blacklist : app_.blacklist;
    std::vector<std::string> names;
    for (auto place = blacklist.begin(); place != blacklist.end() && names.size() < kMaxPlacesNamed; ++place) {
      names.push_back(quote(*place));
    }
    add_count("blacklisted", std::ssize(blacklist), list_in_words(std::move(names), blacklist.size()));
    add_nodes();
  }

  void derive(const blocker::TooLarge& why) {
    add_size("needed", why.needed, "on one node");
    add_size("limit", why.node_size, stall_.request.grows ? "its node" : "the most of each type that any node has");
  }

  void derive(const blocker::NodeFull& why) {
    const Usage& usage = state_.usage(QueueTree::root(), why.partition);
    add_size("needed", why.needed, "on one node");
    add_size("free", why.free, stall_.node ? "after reservations" : "on the emptiest node that takes containers");
    add_size("used", usage.used,
             concat({"of ", size(state_.partitions[why.partition].total), " in ", whole(why.partition),
                     usage.reservations == 0 ? "" : ", " + size(usage.reserved) + " as reservations"}));
    add_nodes();
  }

  void derive(const blocker::Reserved& /*why*/) {
    add_size("needed", request_.anywhere.size, "on one node");
    for (const NodeKey key : std::span(request_.reserved).first(std::min(request_.reserved.size(), kMaxPlacesNamed))) {
      const Node& node = state_.nodes[key];
      add_size("free on " + node.name, max_each(node.free(), {}),
               concat({"of ", size(node.total), ", beside ", count_of(std::ssize(node.containers), "container")}));
    }
  }

  void derive(const blocker::AwaitsTurn& /*why*/) {
    const Node& node = state_.nodes[stall_.node];
    add_size("needed", request_.anywhere.size, "on one node");
    add_size("free", node.free(), "on " + node.name + ", for one");
  }

  void derive(const blocker::NoNodes& why) {
    add_count("healthy nodes", state_.partitions[why.partition].nodes, "in " + whole(why.partition));
  }

  void derive(const blocker::AwaitsActivation& /*why*/) {
    add_size("used", state_.usage(app_.queue, app_.master_partition).masters, "by the masters that were admitted");
    add_size("needed", app_.master_size, "");
    add_size("limit", master_limit(state_, app_.queue, app_.master_partition), "as it would be worked out now");
  }

  void derive(const blocker::QueueGone& /*why*/) {}

  void add(std::string name, std::string value, std::string derivation) {
    figures_.push_back({std::move(name), std::move(value), std::move(derivation)});
  }
  void add_size(std::string name, const Resource& resource, std::string derivation) {
    figures_.push_back({std::move(name), size(resource), std::move(derivation), resource});
  }
  void add_count(std::string name, int64_t count, std::string derivation) {
    figures_.push_back({std::move(name), with_thousands(count), std::move(derivation), std::nullopt, count});
  }
  void add_setting(QueueKey queue, const std::string& name, float value) {
    add(name, show_number(value), source(locate_setting(state_.tree, queue, name)));
  }
  void add_total(PartitionKey key) {
    add_size("total", state_.partitions[key].total,
             concat({count_of(state_.partitions[key].nodes, "healthy node"), " in ", whole(key)}));
  }

  std::string rounded() const { return ", rounded up to whole " + size(state_.spec().minimum_allocation); }

  /// "root.a.capacity, capacity-scheduler.xml:12"
  static std::string source(const SettingSite& site) {
    if (site.written == nullptr) return "the default for queues that do not set it";
    const Origin& origin = site.written->origin;
    std::string text = site.key.substr(kCapacityPrefix.size());
    if (!origin.file.empty()) text.append(", ").append(origin.file.text().substr(origin.file.text().rfind('/') + 1));
    if (origin.line > 0) text.append(":").append(std::to_string(origin.line));
    return text;
  }

  /// A capacity as it is written, with the sign that a percentage lacks.
  static std::string written_share(const SettingSite& site, const std::optional<CapacityValue>& value) {
    return concat({trim(site.written->value), value && value->percent ? "% of " : " out of "});
  }

  void add_guarantee(QueueKey key, PartitionKey partition) {
    const Queue& queue = state_.tree[key];
    const SettingSite site = locate_setting(state_.tree, key, label(partition), "capacity");
    const std::string above = concat({"the ", size(state_.tree[queue.parent].capacity(partition).effective_min), " of ",
                                      queue.parent == QueueTree::root() ? whole(partition) : path(queue.parent)});
    const Resource& guarantee = queue.capacity(partition).effective_min;
    std::string derivation = "its part of " + above;
    if (queue.creation == CreationMethod::kLegacy && guarantee.is_zero()) {
      derivation = "none is left for it of " + above;
    } else if (site.written != nullptr) {
      derivation = written_share(site, queue.settings->partition(label(partition)).capacity) + above;
    }
    add_size("guarantee", guarantee, std::move(derivation));
  }

  std::string maximum_source(QueueKey key, PartitionKey partition) const {
    const Queue& queue = state_.tree[key];
    if (!queue.capacities.contains(partition)) return "the queue has no setting for this label";
    const SettingSite site = locate_setting(state_.tree, key, label(partition), "maximum-capacity");
    const std::string above = queue.parent == QueueTree::root() ? "the total" : "the maximum of " + path(queue.parent);
    if (site.written == nullptr) return "all of " + above;
    return concat(
        {written_share(site, queue.settings->partition(label(partition)).maximum), above, " (", source(site), ")"});
  }

  void add_places() {
    std::vector<std::string> names;
    int64_t count = 0;
    for (const auto& [place, want] : request_.places) {
      if (want.count <= 0 || ++count > static_cast<int64_t>(kMaxPlacesNamed)) continue;
      const bool exists = state_.nodes_by_name.contains(place) || state_.rack_sizes.contains(place);
      names.push_back(quote(place).append(exists ? "" : " (not in the cluster)"));
    }
    add_count("places named", count, list_in_words(std::move(names), count));
  }

  std::string_view fault_of(const Node& node) const {
    if (node.closed) return "being decommissioned";
    if (!state_.calculator().fits(request_.anywhere.size, node.total)) return "too small";
    if (!names_node(state_, stall_.request, request_, node)) return "not named";
    if (check_blacklist(app_, node)) return "blacklisted";
    if (node.reservation) return "reserved";
    return state_.calculator().fits(request_.anywhere.size, node.free()) ? "with room" : "too full";
  }

  void add_nodes() {
    std::map<std::string_view, int64_t> counts;
    for (const NodeKey key : state_.nodes.keys()) {
      if (state_.nodes[key].partition == stall_.lane.partition) ++counts[fault_of(state_.nodes[key])];
    }
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [fault, count] : counts) parts.push_back(concat({with_thousands(count), " ", fault}));
    add_count("healthy nodes", state_.partitions[stall_.lane.partition].nodes, list_in_words(std::move(parts)));
  }

  const Stall& stall_;
  const Request& request_;
  std::vector<Figure> figures_;
};

}  // namespace

std::vector<Figure> derive_figures(const State& state, const Stall& stall) { return Deriver(state, stall).run(); }

}  // namespace bobbin::scheduler

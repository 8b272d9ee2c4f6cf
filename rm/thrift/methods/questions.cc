#include "rm/thrift/methods/methods.h"
#include "rm/thrift/records/common.h"
#include "rm/thrift/records/reports.h"
#include "scheduler/model/text.h"
#include "scheduler/scheduler.h"

namespace bobbin::thrift {
namespace {

Result<idl::ClusterReport> get_cluster(service::Service& service, const BOBBIN_ARGS(get_cluster) &) {
  idl::ClusterReport out;
  out.hadoop_version = service::kHadoopVersion;
  out.started = to_idl(service.started());
  for (const ResourceType& type : service.resource_types().list) out.resource_units[type.name] = type.unit;
  const core::NodeCounters counters = service.reports().node_counters();
  for (int state = idl::NodeState::NEW; state <= idl::NodeState::SHUTDOWN; ++state) {
    out.nodes[same_number<idl::NodeState::type>(state)] = counters[same_number<core::NodeState>(state)];
  }
  return out;
}

Result<idl::ApplicationReport> get_application(service::Service& service, const service::Caller& caller,
                                               const BOBBIN_ARGS(get_application) & args) {
  const auto report = service.reports().application(caller, read_application_id(args.id));
  if (!report) return report.error();
  return to_idl(*report, service.resource_types());
}

service::ApplicationFilter read_filter(const idl::ApplicationFilter& in) {
  const auto read_state = [](const idl::ApplicationState::type& state) {
    return read_enum<core::AppState>("ApplicationState", state, idl::ApplicationState::NEW,
                                     idl::ApplicationState::KILLED);
  };
  service::ApplicationFilter filter{.states = each(in.states, read_state),
                                    .users = in.users,
                                    .queues = in.queues,
                                    .types = in.application_types,
                                    .tags = in.tags,
                                    .name = value_if(in.__isset.name, in.name)};
  if (in.limit < 0) throw Refusal(idl::Reason::BAD_ARGUMENT, "The limit may not be negative.");
  if (in.limit > 0) filter.limit = in.limit;
  return filter;
}

Result<std::vector<idl::ApplicationReport>> list_applications(service::Service& service, const service::Caller& caller,
                                                              const BOBBIN_ARGS(list_applications) & args) {
  return each(service.reports().applications(caller, read_filter(args.filter)),
              [&](const auto& report) { return to_idl(report, service.resource_types()); });
}

Result<std::vector<idl::AttemptReport>> list_attempts(service::Service& service, const service::Caller& caller,
                                                      const BOBBIN_ARGS(list_attempts) & args) {
  const auto attempts = service.reports().attempts(caller, read_application_id(args.id));
  if (!attempts) return attempts.error();
  return each(*attempts, [](const auto& attempt) { return to_idl(attempt); });
}

Result<std::vector<idl::ContainerReport>> list_containers(service::Service& service, const service::Caller& caller,
                                                          const BOBBIN_ARGS(list_containers) & args) {
  const auto containers = service.reports().containers(caller, read_attempt_id(args.id));
  if (!containers) return containers.error();
  return each(*containers, [&](const auto& container) { return to_idl(container, service.resource_types()); });
}

Result<idl::NodeReport> get_node(service::Service& service, const BOBBIN_ARGS(get_node) & args) {
  const std::optional<service::NodeReport> node = service.reports().node(read_node_id(args.id));
  if (!node) return Error{ErrorCode::kNodeNotFound, "There is no node " + quote(args.id) + '.'};
  return to_idl(*node, service.resource_types());
}

Result<std::vector<idl::NodeReport>> list_nodes(service::Service& service, const BOBBIN_ARGS(list_nodes) & args) {
  const std::vector<core::NodeState> states = each(args.states, [](const idl::NodeState::type& state) {
    return read_enum<core::NodeState>("NodeState", state, idl::NodeState::NEW, idl::NodeState::SHUTDOWN);
  });
  return each(service.reports().nodes(states),
              [&](const auto& node) { return to_idl(node, service.resource_types()); });
}

idl::QueueReport with_quotas(const service::Service& service, const service::QueueReport& queue) {
  const scheduler::State& state = service.scheduler().state();
  idl::QueueReport out = to_idl(queue, service.resource_types());
  if (const QueueKey key = state.tree.find(queue.path).key) {
    out.quotas = each(scheduler::report_quotas(state, key),
                      [&](const auto& row) { return to_idl(row, service.resource_types()); });
  }
  return out;
}

Result<idl::QueueReport> get_queue(service::Service& service, const service::Caller& caller,
                                   const BOBBIN_ARGS(get_queue) & args) {
  const auto queue = service.reports().queue(caller, {.name = args.name, .applications = true, .children = true});
  if (!queue) throw Refusal(idl::Reason::NO_QUEUE, quote(args.name) + " names no queue, or more than one.");
  return with_quotas(service, *queue);
}

void flatten(const service::Service& service, const service::QueueReport& queue, std::vector<idl::QueueReport>& out) {
  out.push_back(with_quotas(service, queue));
  for (const service::QueueReport& child : queue.children) flatten(service, child, out);
}

Result<std::vector<idl::QueueReport>> list_queues(service::Service& service, const service::Caller& caller,
                                                  const BOBBIN_ARGS(list_queues) &) {
  const auto root = service.reports().queue(caller, {.name = "root", .children = true, .recursive = true});
  std::vector<idl::QueueReport> queues;
  if (root) flatten(service, *root, queues);
  return queues;
}

Result<std::vector<idl::QueueRights>> list_queue_rights(service::Service& service, const service::Caller& caller,
                                                        const BOBBIN_ARGS(list_queue_rights) &) {
  return each(service.reports().queue_rights(caller), [](const service::QueueRights& rights) {
    idl::QueueRights out;
    out.queue = rights.queue;
    out.submit = rights.submit;
    out.administer = rights.administer;
    return out;
  });
}

Result<std::vector<idl::Label>> list_labels(service::Service& service, const BOBBIN_ARGS(list_labels) &) {
  return each(service.reports().labels(), [](const service::Label& label) {
    idl::Label out;
    out.name = label.name;
    out.shared = !label.exclusive;
    return out;
  });
}

Result<std::map<std::string, std::string>> list_node_labels(service::Service& service,
                                                            const BOBBIN_ARGS(list_node_labels) &) {
  std::map<std::string, std::string> labels;
  for (const service::NodeLabel& entry : service.reports().node_labels())
    labels[to_string(entry.node)] = entry.label.name;
  return labels;
}

}  // namespace

void add_questions(Methods& methods) {
  methods.insert({
      BOBBIN_METHOD(get_cluster),
      BOBBIN_METHOD(get_application),
      BOBBIN_METHOD(list_applications),
      BOBBIN_METHOD(list_attempts),
      BOBBIN_METHOD(list_containers),
      BOBBIN_METHOD(get_node),
      BOBBIN_METHOD(list_nodes),
      BOBBIN_METHOD(get_queue),
      BOBBIN_METHOD(list_queues),
      BOBBIN_METHOD(list_queue_rights),
      BOBBIN_METHOD(list_labels),
      BOBBIN_METHOD(list_node_labels),
  });
}

}  // namespace bobbin::thrift

#include "rm/service/master/allocate_reply.h"

#include <cmath>
#include <utility>

#include "rm/core/containers/container_life.h"
#include "rm/core/containers/resizing.h"
#include "rm/service/master/launching.h"
#include "rm/service/master/prefetch.h"
#include "rm/service/reports/node_report.h"

namespace bobbin::service {
namespace {

class ReplyWriter {
 public:
  ReplyWriter(Context& context, core::AppHandle handle, AllocateReply& reply, Time now)
      : context_(context),
        cluster_(context.cluster),
        handle_(handle),
        application_(cluster_.applications[handle]),
        news_(application_.tenancy.news),
        reply_(reply),
        now_(now) {}

  void write_containers() {
    for (const ContainerKey key : news_.granted) {
      if (!core::acquire_container(cluster_, handle_, key, now_)) continue;
      write_grant(context_, key, now_, reply_.allocated.add());
      introduce_node_of(key);
    }
    news_.granted.clear();

    for (const ContainerKey key : news_.resized) {
      const std::optional<core::ResizeKind> kind = core::announce_resize(cluster_, handle_, key, now_);
      if (!kind) continue;
      reply_.updated_containers.push_back(
          {kind == core::ResizeKind::kIncrease ? UpdateKind::kIncrease : UpdateKind::kDecrease,
           make_grant(context_, key, now_)});
      introduce_node_of(key);
    }
    news_.resized.clear();
  }

  void write_completions() {
    core::acknowledge(cluster_, news_.told);
    news_.told.swap(news_.completed);
    for (const core::Completion& completion : news_.told) reply_.completed.push_back(completion.exit);
  }

  void write_node_updates() {
    if (news_.node_update_number == cluster_.node_update_number) return;
    const uint64_t known = std::exchange(news_.node_update_number, cluster_.node_update_number);
    for (auto update = cluster_.node_updates.upper_bound(known); update != cluster_.node_updates.end(); ++update) {
      reply_.updated_nodes.push_back(report_node(cluster_, update->second));
      reply_.updated_nodes.back().update = cluster_.nodes[update->second].last_update;
    }
  }

  void write_preemption_warning() {
    if (news_.warned.empty()) return;
    PreemptionWarning warning;
    Resource total;
    for (const ContainerKey key : std::exchange(news_.warned, {})) {
      core::Container& container = cluster_.containers.edit(key);
      if (container.application != handle_ || !std::exchange(container.warned, false)) continue;
      warning.containers.push_back(cluster_.scheduler.container(key).id);
      total += cluster_.scheduler.container(key).size;
    }
    if (warning.containers.empty()) return;

    const SchedulerSpec& spec = cluster_.scheduler.spec();
    const float count =
        spec.calculator.divide(cluster_.scheduler.partitions().cluster_total, total, spec.minimum_allocation);
    warning.amount = {.priority = -1,
                      .size = spec.minimum_allocation,
                      .count = static_cast<int32_t>(std::min<int64_t>(to_amount(std::ceil(count)), INT32_MAX))};
    reply_.preemption = std::move(warning);
  }

  /// Only the nodes of the queue's default label, if it has one.
  int32_t cluster_nodes() const {
    const scheduler::Scheduler& scheduler = cluster_.scheduler;
    const auto& label = scheduler.tree()[scheduler.application(application_.scheduled).queue].default_label;
    if (!label || label->empty()) return static_cast<int32_t>(scheduler.state().nodes.size());
    return scheduler.partitions()[scheduler.partitions().find(*label)].nodes;
  }

 private:
  void introduce_node_of(ContainerKey key) {
    const core::NodeHandle node = cluster_.containers[key].node;
    if (!application_.tenancy.introduced.insert(node)) return;
    NodeToken& entry = reply_.node_tokens.add();
    entry.node = cluster_.nodes[node].description.address;
    context_.tokens.sign_node(application_.attempt_id(), entry.node->id, entry.node->text,
                              application_.submission->user, entry.token);
  }

  Context& context_;
  core::Cluster& cluster_;
  core::AppHandle handle_;
  core::Application& application_;
  core::MasterNews& news_;
  AllocateReply& reply_;
  Time now_;
};

void clear_reply(AllocateReply& reply) {
  reply.headroom = Resource();
  reply.allocated.clear();
  reply.completed.clear();
  reply.node_tokens.clear();
  // These are rare and may be long, so their memory is not kept.
  reply.updated_nodes = std::vector<NodeReport>();
  reply.updated_containers = std::vector<UpdatedContainer>();
  reply.preemption.reset();
  reply.master_token.reset();
}

}  // namespace

void write_reply(Context& context, core::AppHandle handle, const MasterCaller& caller, MasterSession& session,
                 Time now) {
  core::Application& application = context.cluster.applications[handle];
  AllocateReply& reply = session.reply;
  clear_reply(reply);
  const int32_t node_key_id = context.tokens.node_keys().current().id();
  if (std::exchange(session.node_key_id, node_key_id) != node_key_id) application.tenancy.introduced = core::NodeSet();

  ReplyWriter writer(context, handle, reply, now);
  if (application.attempt().state == core::AttemptState::kRunning) {
    prefetch_reply(context.cluster, application, reply);
    writer.write_containers();
    writer.write_preemption_warning();
    reply.headroom = context.cluster.scheduler.headroom(application.scheduled);
  }
  writer.write_completions();
  writer.write_node_updates();
  reply.cluster_nodes = writer.cluster_nodes();
  reply.priority = application.priority;
  if (const auto& next_key = context.tokens.master_keys().pending(); next_key && next_key->id() != caller.key_id) {
    reply.master_token = context.tokens.master_token(caller.attempt);
  }
  reply.response_id = next_response_id(reply.response_id);
}

}  // namespace bobbin::service

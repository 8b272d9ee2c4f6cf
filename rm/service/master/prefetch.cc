#include "rm/service/master/prefetch.h"

#include "scheduler/model/prefetch.h"

namespace bobbin::service {
namespace {

void prefetch_news(const core::MasterNews& news, const AllocateReply& last) {
  prefetch_line(news.granted.data());
  for (const core::Completion& completion : news.told) prefetch_line(&completion.node);
  for (const core::Completion& completion : news.completed) prefetch(completion);
  prefetch_line(last.completed.data());
  for (const Grant& spare : last.allocated.spares(news.granted.size())) prefetch(spare);
  for (const NodeToken& spare : last.node_tokens.spares(1)) prefetch(spare);
}

void for_each_new_container(const core::Cluster& cluster, const core::MasterNews& news, const auto& action) {
  for (const ContainerKey key : news.granted) {
    const core::Container& container = cluster.containers[key];
    if (container.state == core::ContainerState::kAllocated) action(key, container.node);
  }
}

void for_each_node_to_tell(const core::Cluster& cluster, const core::MasterNews& news, const auto& action) {
  for (const core::Completion& completion : news.told) {
    if (cluster.nodes.contains(completion.node)) action(cluster.nodes[completion.node]);
  }
}

}  // namespace

void prefetch_allocate(const Context& context, const ApplicationId& id) {
  const core::Cluster& cluster = context.cluster;
  const core::AppHandle handle = cluster.find(id);
  if (!handle || !context.sessions[handle]) return;
  const core::Application& application = cluster.applications[handle];
  const MasterSession& session = *context.sessions[handle];
  prefetch(application.submission, application.tenancy.under_way);
  prefetch_line(&application.priority);
  prefetch(session);
  cluster.timers.master_silence.prefetch(handle);
  if (!application.scheduled) return;

  prefetch_line(&application.attempt());
  prefetch_line(&application.attempt().complaint);
  prefetch(application.submission->id, application.submission->user);
  prefetch_line(&application.submission->label);
  prefetch_line(&application.submission->log_context);
  prefetch_news(application.tenancy.news, session.reply);
  cluster.scheduler.prefetch_accounts(application.scheduled);
}

// Each step reads what an earlier one asked for.
void prefetch_reply(const core::Cluster& cluster, const core::Application& application, const AllocateReply& reply) {
  const core::MasterNews& news = application.tenancy.news;
  for (const ContainerKey key : news.granted) {
    prefetch_line(&cluster.containers[key]);
    cluster.timers.container_start.prefetch(key);
  }
  for_each_node_to_tell(cluster, news, [](const core::Node& node) { prefetch(node.state, node.orders.forget); });
  for (const Grant& spare : reply.allocated.spares(news.granted.size())) {
    prefetch_line(spare.node.get());
    prefetch_line(spare.token.identifier.data());
    prefetch_line(spare.token.identifier.data() + spare.token.identifier.size());
  }

  for_each_new_container(cluster, news, [&](ContainerKey key, core::NodeHandle handle) {
    const core::Node& node = cluster.nodes[handle];
    prefetch(cluster.scheduler.container(key));
    prefetch(node.state, node.starting);
    prefetch(node.description.address);
    application.tenancy.ran_on.prefetch(handle);
    application.tenancy.introduced.prefetch(handle);
  });

  for_each_new_container(cluster, news, [&](ContainerKey, core::NodeHandle handle) {
    const core::Node& node = cluster.nodes[handle];
    prefetch(node.address().id, node.address().http);
    prefetch_line(node.starting.data());
  });
  for_each_node_to_tell(cluster, news, [](const core::Node& node) { prefetch_line(node.orders.forget.data()); });
}

}  // namespace bobbin::service

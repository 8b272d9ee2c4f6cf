#pragma once

#include <gmock/gmock.h>

#include "rm/sim/cluster/cluster.h"
#include "tests/play/thrift/loopback.h"

namespace bobbin::sim {

inline idl::Resource megabytes(int64_t memory_mb) {
  idl::Resource size;
  size.memory_mb = memory_mb;
  size.vcores = 1;
  return size;
}

/// Matches a call that throws this exception, for this reason.
template <typename Exception>
auto IsRefused(idl::Reason::type reason) {
  return testing::Throws<Exception>(testing::Field(&Exception::reason, reason));
}

/// A simulated cluster, and one Thrift client that plays every part.
class ThriftTest : public testing::Test {
 protected:
  static inline const std::string kNode = "127.0.0.9:1";

  void SetUp() override {
    cluster.site().yarn["yarn.acl.enable"] = "true";
    cluster.site().yarn["yarn.admin.acl"] = " ";
    cluster.site().yarn["yarn.node-labels.enabled"] = "true";
    cluster.site().capacity = {{"root.queues", "default,team"}, {"root.acl_administer_queue", " "},
                               {"root.default.capacity", "60"}, {"root.team.capacity", "40"},
                               {"root.team.queues", "red"},     {"root.team.red.capacity", "100"}};
    ASSERT_TRUE(cluster.start());
    wire = std::make_shared<Loopback>(cluster.server().service());
    client.emplace(client_on(wire));
  }

  void join() {
    idl::NodeRegistration node;
    node.id = kNode;
    node.size = megabytes(8192);
    idl::NodeRegistrationReply reply;
    client->register_node(reply, node);
    ASSERT_EQ(reply.action, idl::NodeAction::NORMAL);
    status = {};
    status.id = kNode;
  }

  idl::HeartbeatReply beat() {
    cluster.server().advance(Cluster::kTick);
    idl::HeartbeatReply reply;
    client->heartbeat(reply, status);
    status.response_id = reply.response_id;
    for (const idl::MasterLaunch& launch : reply.masters_to_start) status.status.running.push_back(launch.container);
    return reply;
  }

  std::string submit(idl::Submission submission = {}) {
    idl::ApplicationOffer fresh;
    client->begin_application(fresh);
    submission.id = fresh.id;
    submission.__set_master_size(megabytes(1024));
    client->submit_application("alice", submission);
    return fresh.id;
  }

  idl::ApplicationReport report(const std::string& id, const std::string& user = "alice") {
    idl::ApplicationReport found;
    client->get_application(found, user, id);
    return found;
  }

  void register_master(const std::string& secret) {
    idl::MasterRegistrationReply reply;
    client->register_master(reply, secret, {});
  }

  Cluster cluster;
  std::shared_ptr<Loopback> wire;
  std::optional<idl::ResourceManagerClient> client;
  /// The node's next heartbeat.
  idl::Heartbeat status;
};

}  // namespace bobbin::sim

#include <thrift/transport/TSocket.h>

#include <random>
#include <thread>

#include "rm/thrift/transport/codec.h"
#include "rm/thrift/transport/limits.h"
#include "tests/unit/thrift/fixture.h"

namespace bobbin::sim {
namespace {

namespace protocol = apache::thrift::protocol;
using apache::thrift::TApplicationException;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// A framed call, whose fields `write` supplies.
template <typename Write>
std::string frame_of(const std::string& method, Write write) {
  thrift::Encoder out(method, protocol::T_CALL, 1);
  write(out);
  out.writeFieldStop();
  return std::string(out.finish());
}

std::string empty_call(const std::string& method) {
  return frame_of(method, [](auto&) {});
}

class ThriftTransport : public ThriftTest {
 protected:
  /// The message with which the server closes a new connection that is sent these bytes.
  std::string farewell(const std::string& bytes) {
    const auto connection = std::make_shared<Loopback>(cluster.server().service());
    connection->feed(bytes);
    if (connection->isOpen()) return "still open";
    try {
      client_on(connection).recv_unregister_node();
    } catch (const TApplicationException& fault) {
      return fault.what();
    }
    return "no exception";
  }
};

TEST_F(ThriftTransport, TakesCallsInAnyPieces) {
  for (const char byte : empty_call("begin_application") + empty_call("begin_application")) wire->feed({&byte, 1});
  for (const char* number : {"_0001", "_0002"}) {
    idl::ApplicationOffer fresh;
    client->recv_begin_application(fresh);
    EXPECT_THAT(fresh.id, testing::EndsWith(number));
  }
}

TEST_F(ThriftTransport, AnUnknownMethodFailsAlone) {
  wire->feed(empty_call("juggle"));
  EXPECT_THAT([&] { client->recv_unregister_node(); }, ThrowsMessage<TApplicationException>(HasSubstr("'juggle'")));
  EXPECT_EQ(report(submit()).state, idl::ApplicationState::ACCEPTED);
}

TEST_F(ThriftTransport, RefusesWhatIsNoCall) {
  EXPECT_THAT(farewell("GET / HTTP/1.1\r\n"), HasSubstr("framed transport"));
  EXPECT_THAT(farewell(empty_call("get_cluster").substr(4)), HasSubstr("framed transport"));
  EXPECT_THAT(farewell(std::string(4, '\0')), HasSubstr("not one call"));
  EXPECT_THAT(farewell(frame_of("get_cluster", [](auto& out) { out.writeFieldStop(); })), HasSubstr("Bytes follow"));
}

TEST_F(ThriftTransport, RefusesLengthsBeyondTheFrame) {
  const auto long_string = [](auto& out) {
    out.writeFieldBegin("", protocol::T_STRING, 1);
    out.writeI32(1000);
  };
  const auto long_list = [](auto& out) {
    out.writeFieldBegin("", protocol::T_LIST, 2);
    out.writeListBegin(protocol::T_STRUCT, 1000);
  };
  EXPECT_THAT(farewell(frame_of("unregister_node", long_string)), HasSubstr("beyond its frame"));
  EXPECT_THAT(farewell(frame_of("add_labels", long_list)), HasSubstr("beyond its frame"));
}

TEST_F(ThriftTransport, LimitsStrings) {
  const std::string id = submit();
  client->kill_application("alice", id, std::string(thrift::kMaxStringBytes, 'x'));
  EXPECT_THAT([&] { client->kill_application("alice", id, std::string(thrift::kMaxStringBytes + 1, 'x')); },
              ThrowsMessage<TApplicationException>(HasSubstr("4,194,304 bytes")));
}

TEST_F(ThriftTransport, LimitsTheEntriesOfAllListsTogether) {
  idl::ApplicationFilter filter;
  filter.users = filter.tags = std::vector<std::string>(thrift::kMaxEntries / 2);
  std::vector<idl::ApplicationReport> found;
  client->list_applications(found, "alice", filter);
  filter.queues = {"default"};
  EXPECT_THAT([&] { client->list_applications(found, "alice", filter); },
              ThrowsMessage<TApplicationException>(HasSubstr("200,000 entries")));
}

TEST_F(ThriftTransport, SkipsUnknownFieldsUpToADepth) {
  const auto nested = [](uint32_t levels) {
    return frame_of("get_cluster", [&](auto& out) {
      for (uint32_t level = 1; level < levels; ++level) out.writeFieldBegin("", protocol::T_STRUCT, 99);
      for (uint32_t level = 1; level < levels; ++level) out.writeFieldStop();
    });
  };
  EXPECT_EQ(farewell(nested(thrift::kMaxNesting)), "still open");
  EXPECT_THAT(farewell(nested(thrift::kMaxNesting + 1)), HasSubstr("deeper than 32"));
}

TEST_F(ThriftTransport, DamagedCallsLeaveTheBooksSound) {
  join();
  idl::ResourceManager_submit_application_args submission;
  submission.user = "alice";
  submission.submission.id = submit();
  submission.submission.master_asks.resize(2);
  submission.submission.launch.files.resize(1);
  idl::ResourceManager_heartbeat_args heartbeat;
  beat();
  heartbeat.beat = status;

  std::mt19937 random(7);
  const auto damage = [&](const std::string& method, const auto& args) {
    thrift::Encoder out(method, protocol::T_CALL, 1);
    args.write(&out);
    std::string frame(out.finish());
    frame[thrift::kFrameHeaderBytes + (random() % (frame.size() - thrift::kFrameHeaderBytes))] =
        static_cast<char>(random());
    const auto connection = std::make_shared<Loopback>(cluster.server().service());
    connection->feed(frame);
    uint8_t first = 0;
    EXPECT_EQ(connection->read(&first, 1), 1) << "No answer to a damaged " << method;
  };
  for (int round = 0; round < 1000; ++round) {
    damage("submit_application", submission);
    damage("heartbeat", heartbeat);
  }
  cluster.server().audit();
}

/// The server's loop, on a thread of its own.
class ThriftSocket : public ThriftTest {
 protected:
  void SetUp() override {
    ThriftTest::SetUp();
    granted(thrift::serve(listener, cluster.server().service(), latencies, 8));
    thread = std::jthread([this] { loop.run(); });
  }
  void TearDown() override { loop.stop(); }

  std::shared_ptr<apache::thrift::transport::TSocket> connect() const {
    auto socket = std::make_shared<apache::thrift::transport::TSocket>("127.0.0.1", listener.address().port);
    socket->open();
    return socket;
  }

  service::Latencies latencies;
  net::EventLoop loop;
  net::Listener listener = granted(net::Listener::bind(loop, {"127.0.0.1", 0}));
  std::jthread thread;
};

TEST_F(ThriftSocket, AMalformedFrameClosesOnlyItsConnection) {
  client.emplace(client_on(connect()));
  join();
  const std::string id = submit();

  const auto other = connect();
  const std::string garbage("\0\0\0\3abc", 7);
  other->write(reinterpret_cast<const uint8_t*>(garbage.data()), garbage.size());
  EXPECT_THROW(client_on(other).recv_unregister_node(), TApplicationException);
  uint8_t more = 0;
  EXPECT_EQ(other->read(&more, 1), 0);

  idl::HeartbeatReply reply;
  client->heartbeat(reply, status);
  const std::string secret = reply.masters_to_start.at(0).secret;
  register_master(secret);
  client->finish_master(secret, idl::FinalStatus::SUCCEEDED, std::string(1 << 20, 'x'), "");
  EXPECT_EQ(report(id).state, idl::ApplicationState::FINISHED);
}

}  // namespace
}  // namespace bobbin::sim

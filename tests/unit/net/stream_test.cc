#include "rm/net/stream.h"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <deque>
#include <latch>

#include "tests/unit/net/loopback.h"

namespace bobbin::net {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// Answers each line with `repeats` copies of it.
class Echo final : public StreamHandler {
 public:
  Echo(int repeats, int& lines) : repeats_(repeats), lines_(lines) {}

  void on_open(Stream& stream) override { stream_ = &stream; }
  std::size_t on_data(std::string_view bytes) override {
    const std::size_t size = bytes.find('\n') + 1;
    if (size == 0) return 0;
    ++lines_;
    std::string reply;
    for (int count = 0; count < repeats_; ++count) reply += bytes.substr(0, size);
    stream_->send(reply);
    return size;
  }
  std::string farewell(std::string_view reason) const override { return std::string(reason); }

 private:
  int repeats_;
  int& lines_;
  Stream* stream_ = nullptr;
};

class Streams : public LoopbackTest {
 protected:
  void echo(const StreamLimits& limits, int repeats = 1) { echo(listener_, limits, repeats); }
  void echo(Listener& listener, const StreamLimits& limits, int repeats = 1) {
    ASSERT_TRUE(on_loop([&] {
      return serve_streams(listener, limits, [this, repeats] { return std::make_shared<Echo>(repeats, lines_); });
    }));
  }

  int lines_ = 0;
  Listener other_ = std::move(*Listener::bind(loop_, {"127.0.0.1", 0}));
};

/// Whether the server still serves the client. It has then also read what was sent before.
bool is_served(const RawClient& client, const std::string& then = "") {
  return client.send("\n" + then) && client.receive(1) == "\n";
}

/// Lowers the process's limit on descriptors, for as long as it lives.
class DescriptorLimit {
 public:
  explicit DescriptorLimit(rlim_t limit) {
    getrlimit(RLIMIT_NOFILE, &before_);
    const rlimit lowered{limit, before_.rlim_max};
    setrlimit(RLIMIT_NOFILE, &lowered);
  }
  DescriptorLimit(const DescriptorLimit&) = delete;
  ~DescriptorLimit() { setrlimit(RLIMIT_NOFILE, &before_); }

 private:
  rlimit before_{};
};

TEST_F(Streams, PortRefusesUntilItIsOpened) {
  EXPECT_FALSE(RawClient(port()).is_connected());
  echo({});
  EXPECT_TRUE(RawClient(port()).is_connected());
}

TEST_F(Streams, PortInUseIsNamed) {
  echo({});
  const auto second = Listener::bind(loop_, listener_.address());
  ASSERT_FALSE(second);
  EXPECT_THAT(second.error().message, HasSubstr(to_string(listener_.address())));
}

TEST_F(Streams, LeftoversJoinTheNextRead) {
  echo({});
  const RawClient client(port());
  client.send("one\ntw");
  EXPECT_EQ(client.receive(4), "one\n");
  client.send("o\n");
  EXPECT_EQ(client.receive(4), "two\n");
}

TEST_F(Streams, ShortAndLongRepliesKeepTheirOrder) {
  echo({});
  const RawClient client(port());
  const std::string lines = "a\n" + std::string(20'000, 'b') + "\nc\nd\n";
  on_loop([&] { client.send(lines); });
  EXPECT_EQ(client.receive(lines.size()), lines);
}

TEST_F(Streams, ClientThatDoesNotReadIsNotServedFurther) {
  constexpr int kLines = 64;
  constexpr int kRepeats = 1024;
  const std::string line = std::string(1023, 'x') + "\n";
  echo({}, kRepeats);
  const RawClient client(port());
  std::string lines;
  for (int count = 0; count < kLines; ++count) lines += line;
  client.send(lines);
  client.receive(1);
  EXPECT_LT(on_loop([&] { return lines_; }), kLines);
  EXPECT_EQ(client.receive((lines.size() * kRepeats) - 1).size(), (lines.size() * kRepeats) - 1);
}

TEST_F(Streams, HoarderIsClosedAlone) {
  echo({.buffered_bytes = 100'000});
  const RawClient modest(port());
  const RawClient hoarder(port());
  modest.send("hel");
  hoarder.send(std::string(200'000, 'x'));
  EXPECT_THAT(hoarder.receive_to_end(), HasSubstr("unfinished messages"));
  modest.send("lo\n");
  EXPECT_EQ(modest.receive(6), "hello\n");
}

TEST_F(Streams, StalledMessagesOnOnePortGiveWayToALiveOneOnAnother) {
  const std::string half(20'000, 'x');
  const StreamLimits limits{.buffered_bytes = 400'000};
  echo(limits);
  echo(other_, limits);
  std::deque<RawClient> stalled;
  for (int count = 0; count < 18; ++count) ASSERT_TRUE(is_served(stalled.emplace_back(port()), half));

  const RawClient live(other_.address().port);
  const std::string line = std::string(100'000, 'y') + "\n";
  live.send(line.substr(0, 90'000));
  EXPECT_THAT(stalled.front().receive_to_end(), HasSubstr("unfinished messages"));
  live.send(line.substr(90'000));
  EXPECT_EQ(live.receive(line.size()), line);
  stalled.back().send("\n");
  EXPECT_EQ(stalled.back().receive(half.size() + 1), half + "\n");
}

TEST_F(Streams, ManySmallLeftoversCountToo) {
  echo({.buffered_bytes = 10'000});
  std::deque<RawClient> stalled;
  for (int count = 0; count < 11; ++count) ASSERT_TRUE(is_served(stalled.emplace_back(port()), std::string(1000, 'x')));
  EXPECT_THAT(stalled.front().receive_to_end(), HasSubstr("unfinished messages"));
}

TEST_F(Streams, UnreadRepliesGiveWayToOneThatIsRead) {
  constexpr std::size_t kReplyBytes = 8 << 20;
  const std::string line = std::string(1023, 'x') + "\n";
  echo({.buffered_bytes = kReplyBytes}, kReplyBytes / 1024);
  const RawClient deaf(port());
  deaf.send(line);
  deaf.receive(1);
  const RawClient reader(port());
  reader.send(line);
  EXPECT_EQ(reader.receive(kReplyBytes).size(), kReplyBytes);
  EXPECT_LT(deaf.receive_to_end().size(), kReplyBytes - 1);
}

TEST_F(Streams, ConnectionsPastTheLimitAreToldSo) {
  echo({.connections = 1});
  const RawClient first(port());
  ASSERT_TRUE(is_served(first));
  EXPECT_THAT(RawClient(port()).receive_to_end(), HasSubstr("too many connections"));
  EXPECT_TRUE(is_served(first));
}

TEST_F(Streams, SilentConnectionGivesItsPlaceToANewOne) {
  echo({.connections = 2});
  const RawClient regular(port());
  ASSERT_TRUE(is_served(regular));
  const RawClient silent(port());
  EXPECT_TRUE(is_served(RawClient(port())));
  EXPECT_THAT(silent.receive_to_end(), HasSubstr("too many connections"));
  EXPECT_TRUE(is_served(regular));
}

TEST_F(Streams, CrowdOnOnePortCannotTakeAnothersDescriptors) {
  {
    // Three quarters of them are for connections.
    const DescriptorLimit limit(8);
    echo({});
    echo(other_, {});
  }
  std::deque<RawClient> crowd;
  for (int count = 0; count < 6; ++count) ASSERT_TRUE(is_served(crowd.emplace_back(port())));
  EXPECT_THAT(RawClient(port()).receive_to_end(), HasSubstr("too many connections"));

  std::deque<RawClient> others;
  for (int count = 0; count < 3; ++count) EXPECT_TRUE(is_served(others.emplace_back(other_.address().port)));
  EXPECT_THAT(RawClient(other_.address().port).receive_to_end(), HasSubstr("too many connections"));
  EXPECT_TRUE(is_served(crowd.front()));
}

TEST_F(Streams, ServingGoesOnWhileNoDescriptorIsLeft) {
  echo({});
  const RawClient early(port());
  ASSERT_TRUE(is_served(early));
  std::optional<RawClient> late;
  std::optional<DescriptorLimit> limit;
  // On the loop, so that it cannot accept in between.
  on_loop([&] {
    late.emplace(port());
    limit.emplace(0);
  });
  const bool was_served = is_served(early) && is_served(early);
  limit.reset();
  EXPECT_TRUE(was_served);
  EXPECT_TRUE(is_served(*late));
}

TEST_F(Streams, EndThatComesWithTheLastMessageIsSeen) {
  echo({.timeout = 1h});
  const RawClient client(port());
  ASSERT_TRUE(is_served(client));
  on_loop([&] {
    client.send("last\n");
    client.finish();
  });
  EXPECT_EQ(client.receive_to_end(), "last\n");
}

TEST_F(Streams, HalfSentMessageTimesOut) {
  echo({.timeout = 10ms});
  const RawClient client(port());
  client.send("never ends");
  EXPECT_EQ(client.receive_to_end(), "");
}

TEST(Timers, OnlyTheLastTaskRuns) {
  EventLoop loop;
  std::string ran;
  Timer cancelled(loop);
  Timer replaced(loop);
  cancelled.start(0ms, [&] { ran += "cancelled"; });
  cancelled.cancel();
  Timer(loop).start(0ms, [&] { ran += "destroyed"; });
  replaced.start(0ms, [&] { ran += "first"; });
  replaced.start(1ms, [&] {
    ran += "second";
    loop.stop();
  });
  loop.run();
  EXPECT_EQ(ran, "second");
}

TEST(Workers, WorkOffTheLoopAndReportOnIt) {
  EventLoop loop;
  Worker worker(loop, 1, 1);
  std::thread::id worked_on;
  std::thread::id reported_on;
  ASSERT_TRUE(worker.submit([&]() -> Task {
    worked_on = std::this_thread::get_id();
    return [&] {
      reported_on = std::this_thread::get_id();
      loop.stop();
    };
  }));
  EXPECT_FALSE(worker.submit([] { return Task(); }));
  loop.run();
  EXPECT_NE(worked_on, std::this_thread::get_id());
  EXPECT_EQ(reported_on, std::this_thread::get_id());
}

TEST(Workers, JobThatHangsHoldsUpNoOther) {
  EventLoop loop;
  std::latch others_are_done(100);
  Worker worker(loop, 3, 101);
  ASSERT_TRUE(worker.submit([&]() -> Task {
    others_are_done.wait();
    return [&] { loop.stop(); };
  }));
  for (int count = 0; count < 100; ++count) {
    ASSERT_TRUE(worker.submit([&]() -> Task { return [&] { others_are_done.count_down(); }; }));
  }
  loop.run();
  EXPECT_TRUE(others_are_done.try_wait());
}

}  // namespace
}  // namespace bobbin::net

#include "rm/net/stream.h"

#include <gmock/gmock.h>

#include "tests/unit/net/loopback.h"

namespace bobbin::net {
namespace {

using namespace std::chrono_literals;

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

 private:
  int repeats_;
  int& lines_;
  Stream* stream_ = nullptr;
};

class Streams : public LoopbackTest {
 protected:
  void echo(const StreamLimits& limits, int repeats = 1) {
    ASSERT_TRUE(on_loop([&] {
      return serve_streams(listener_, limits, [this, repeats] { return std::make_shared<Echo>(repeats, lines_); });
    }));
  }

  int lines_ = 0;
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
  EXPECT_THAT(second.error().message, testing::HasSubstr(to_string(listener_.address())));
}

TEST_F(Streams, LeftoversJoinTheNextRead) {
  echo({});
  const RawClient client(port());
  client.send("one\ntw");
  EXPECT_EQ(client.receive(4), "one\n");
  client.send("o\n");
  EXPECT_EQ(client.receive(4), "two\n");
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
  EXPECT_EQ(hoarder.receive_to_end(), "");
  modest.send("lo\n");
  EXPECT_EQ(modest.receive(6), "hello\n");
}

TEST_F(Streams, ConnectionsPastTheLimitAreClosed) {
  echo({.connections = 1});
  const RawClient first(port());
  EXPECT_EQ(RawClient(port()).receive_to_end(), "");
  first.send("a\n");
  EXPECT_EQ(first.receive(2), "a\n");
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

}  // namespace
}  // namespace bobbin::net

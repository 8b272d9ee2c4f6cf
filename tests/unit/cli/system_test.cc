#include <gmock/gmock.h>

#include "rm/cli/system/groups.h"
#include "rm/cli/system/program.h"
#include "rm/cli/system/system_clock.h"
#include "rm/cli/system/system_environment.h"
#include "scheduler/model/text.h"

namespace bobbin::cli {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

TEST(Program, ArgumentsStayText) { EXPECT_EQ(*run_program({"echo", "$HOME; a"}, 60s), "$HOME; a\n"); }

TEST(Program, FailuresAreNamed) {
  EXPECT_THAT(run_program({"/no/such/program"}, 60s).error().message, HasSubstr("cannot be run"));
  EXPECT_THAT(run_program({"sh", "-c", "exit 3"}, 60s).error().message, HasSubstr("status was 3"));
  EXPECT_THAT(run_program({"yes"}, 60s).error().message, HasSubstr("too much"));
  EXPECT_THAT(run_program({"sleep", "600"}, 10ms).error().message, HasSubstr("timed out"));
  EXPECT_THAT(run_program({"sh", "-c", "exec >&-; sleep 600"}, 50ms).error().message, HasSubstr("timed out"));
}

TEST(SystemGroups, AreThoseOfId) {
  EXPECT_EQ(system_groups("root"), split_list(*run_program({"id", "-Gn", "root"}, 60s), " "));
  EXPECT_THAT(system_groups("no such user"), testing::IsEmpty());
  EXPECT_THAT(system_groups(std::string("root\0x", 6)), testing::IsEmpty());
}

service::Location locate(const std::string& host, const std::string& script) {
  net::EventLoop loop;
  const conf::Source source;
  SystemEnvironment environment(loop, source);
  service::Location found;
  environment.locate(host, script, [&](service::Location location) {
    found = std::move(location);
    loop.stop();
  });
  loop.run();
  return found;
}

TEST(SystemEnvironment, ScriptIsGivenTheAddressAndNothingStranger) {
  EXPECT_EQ(locate("localhost", "echo").rack, "127.0.0.1");
  EXPECT_EQ(locate("127.0.0.2", "").ip, "127.0.0.2");
  EXPECT_EQ(locate("localhost", "false").rack, "");
  EXPECT_EQ(locate("a;b", "echo").rack, "");
  EXPECT_EQ(locate("-x", "echo").rack, "");
}

TEST(SystemClock, WakesAtTheLastDeadlineAskedFor) {
  net::EventLoop loop;
  SystemClock clock(loop, [&] { loop.stop(); });
  const Time start = clock.now();
  for (const Duration wait : {Duration(1h), 1ms, 20ms}) clock.wake_at(start + wait);
  loop.run();
  EXPECT_GE(clock.now(), start + 20ms);
}

}  // namespace
}  // namespace bobbin::cli

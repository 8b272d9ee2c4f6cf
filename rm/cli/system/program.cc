#include "rm/cli/system/program.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <optional>
#include <system_error>
#include <thread>

namespace bobbin::cli {
namespace {

using Deadline = std::chrono::steady_clock::time_point;

constexpr std::size_t kMaxOutputBytes = 64 << 10;

Error program_failure(std::string cause) { return {ErrorCode::kRefused, std::move(cause)}; }

/// In a process group of its own, with none of the server's sockets.
Result<pid_t> spawn(std::vector<std::string>& command, int output) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  std::vector<char*> words(command.size() + 1);
  for (std::size_t index = 0; index < command.size(); ++index) words[index] = command[index].data();
  pid_t child = 0;
  const int failure = posix_spawnp(&child, words.front(), &files, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0) return program_failure("it cannot be run (" + std::generic_category().message(failure) + ")");
  return child;
}

Result<std::string> read_output(int input, Deadline deadline) {
  std::string output;
  std::array<char, 4096> piece;
  while (output.size() <= kMaxOutputBytes) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Deadline::clock::now());
    if (left.count() <= 0) return program_failure("it timed out");
    pollfd readable{input, POLLIN, 0};
    if (poll(&readable, 1, static_cast<int>(left.count())) <= 0) continue;
    const ssize_t count = read(input, piece.data(), piece.size());
    if (count <= 0) return output;
    output.append(piece.data(), count);
  }
  return program_failure("it printed too much");
}

/// Its status, as `waitpid` gives it. It may have closed its output and still run.
std::optional<int> await_exit(pid_t child, Deadline deadline) {
  for (int status = 0; Deadline::clock::now() < deadline; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    if (waitpid(child, &status, WNOHANG) != 0) return status;
  }
  return std::nullopt;
}

}  // namespace

Result<std::string> run_program(std::vector<std::string> command, std::chrono::milliseconds timeout) {
  const Deadline deadline = Deadline::clock::now() + timeout;
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return program_failure(std::generic_category().message(errno));
  const auto child = spawn(command, ends[1]);
  close(ends[1]);
  auto output = child ? read_output(ends[0], deadline) : child.error();
  close(ends[0]);
  if (!child) return output;

  const auto status = output ? await_exit(*child, deadline) : std::nullopt;
  if (!status) {
    kill(-*child, SIGKILL);
    while (waitpid(*child, nullptr, 0) < 0 && errno == EINTR) continue;
    return output ? program_failure("it timed out") : output.error();
  }
  if (WIFSIGNALED(*status)) return program_failure("it was ended by signal " + std::to_string(WTERMSIG(*status)));
  if (*status != 0) return program_failure("its exit status was " + std::to_string(WEXITSTATUS(*status)));
  return output;
}

}  // namespace bobbin::cli

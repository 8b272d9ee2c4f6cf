// Plays scenario files against the service in this process, on a virtual clock. See docs/testing.md.

#include <glog/logging.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <boost/program_options.hpp>
#include <filesystem>
#include <iostream>

#include "rm/sim/cluster/sizes.h"
#include "rm/sim/scenario/runner.h"
#include "scheduler/model/text.h"
#include "tests/play/door.h"
#include "webapp/web_app.h"

namespace bobbin::sim {
namespace {

namespace fs = std::filesystem;
namespace po = boost::program_options;

constexpr std::string_view kUsage =
    "usage: play [--decisions] [--known FILE] [--all-failures] [--transcript] FILE_OR_FOLDER...";

struct Request {
  RunOptions options;
  /// The text of the file of known differences.
  std::string known;
  std::vector<fs::path> files;
};

RestHandler web_app_for(service::Service& service) {
  return [web = std::make_shared<webapp::WebApp>(service)](const RestCall& call) {
    auto response = answer_of<net::HttpResponse>([&](auto done) {
      web->handle(net::HttpRequest{call.method, call.target, call.headers, call.body}, std::move(done));
    });
    const bool is_json =
        net::find_header(response.headers, "Content-Type").value_or("").starts_with("application/json");
    return RestReply{response.status, is_json, std::move(response.body)};
  };
}

void print_answer(const Step& step, const Answer& answer) {
  std::cout << step.text() << '\n';
  for (const std::string& line : answer.lines) std::cout << "> " << line << '\n';
  for (const std::string& remark : answer.remarks) std::cout << "# " << remark << '\n';
  std::cout.flush();
}

std::string read_text(const std::string& path) {
  const auto text = conf::Files().read(fs::absolute(path));
  if (!text) throw Fault(text.error().message);
  return *text;
}

std::vector<fs::path> scenarios_at(const fs::path& path) {
  if (fs::is_regular_file(path)) return {path};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    if (entry.path().extension() == ".scenario") files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

Request parse_request(int argc, char** argv) {
  Request request;
  bool transcript = false;
  std::string known;
  std::vector<std::string> paths;
  po::options_description flags;
  flags.add_options()("decisions", po::bool_switch(&request.options.decisions_only))(
      "all-failures", po::bool_switch(&request.options.all_failures))("transcript", po::bool_switch(&transcript))(
      "known", po::value(&known))("path", po::value(&paths));
  po::positional_options_description positional;
  positional.add("path", -1);
  po::variables_map given;
  po::store(po::command_line_parser(argc, argv).options(flags).positional(positional).run(), given);
  po::notify(given);

  request.options.rest = web_app_for;
  request.options.door = open_door;
  if (transcript) request.options.listener = print_answer;
  if (!known.empty()) request.known = read_text(known);
  for (const std::string& path : paths) {
    const std::vector<fs::path> found = scenarios_at(path);
    request.files.insert(request.files.end(), found.begin(), found.end());
  }
  if (request.files.empty()) throw Fault("no scenarios");
  return request;
}

/// The lines that `known` lists for the file, each as "NAME.scenario:LINE the reason".
std::set<int> known_lines(std::string_view known, const fs::path& file) {
  const std::string prefix = file.filename().string() + ":";
  std::set<int> lines;
  for (const std::string_view entry : split(known, '\n')) {
    if (entry.starts_with(prefix)) lines.insert(parse_number(split(entry.substr(prefix.size()), ' ').front()));
  }
  return lines;
}

bool passes(const fs::path& file, const Request& request) {
  RunOptions options = request.options;
  options.folder = fs::absolute(file).parent_path();
  options.known_lines = known_lines(request.known, file);
  const std::vector<StepFailure> failures = run_scenario(read_text(file), options);
  if (failures.empty()) std::cout << "ok   " << file.string() << '\n';
  for (const StepFailure& failure : failures) {
    std::cout << "FAIL " << file.string() << ':' << failure.line << ": " << failure.command.substr(0, 120) << '\n';
    for (const std::string& line : failure.explanation) std::cout << "     " << line << '\n';
  }
  std::cout.flush();
  return failures.empty();
}

/// In a process of its own, so that a crash or an endless loop costs one scenario and not the rest.
bool passes_alone(const fs::path& file, const Request& request) {
  constexpr unsigned kCpuSeconds = 120;
  const pid_t child = fork();
  PCHECK(child >= 0);
  if (child == 0) {
    const rlimit limit{kCpuSeconds, kCpuSeconds};
    setrlimit(RLIMIT_CPU, &limit);
    std::exit(passes(file, request) ? 0 : 1);
  }
  int status = 0;
  PCHECK(waitpid(child, &status, 0) == child);
  if (WIFSIGNALED(status)) {
    std::cout << "FAIL " << file.string() << ":0: \n     the server died: " << strsignal(WTERMSIG(status)) << "\n";
    std::cout.flush();
  }
  return status == 0;
}

int play_all(const Request& request) {
  // A single file stays in this process, where a debugger can follow it.
  const auto play = request.files.size() == 1 ? passes : passes_alone;
  std::size_t passed = 0;
  for (const fs::path& file : request.files) passed += play(file, request) ? 1 : 0;
  std::cout << passed << " passed, " << request.files.size() - passed << " failed\n";
  return passed == request.files.size() ? 0 : 1;
}

}  // namespace
}  // namespace bobbin::sim

int main(int argc, char** argv) {
  FLAGS_logtostderr = true;
  FLAGS_minloglevel = google::GLOG_FATAL;
  google::InitGoogleLogging(argv[0]);
  try {
    return bobbin::sim::play_all(bobbin::sim::parse_request(argc, argv));
  } catch (const std::exception& error) {
    std::cerr << "play: " << error.what() << '\n' << bobbin::sim::kUsage << '\n';
    return 2;
  }
}

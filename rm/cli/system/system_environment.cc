#include "rm/cli/system/system_environment.h"

#include <glog/logging.h>
#include <sys/stat.h>

#include <algorithm>
#include <cctype>

#include "rm/cli/system/groups.h"
#include "rm/cli/system/program.h"
#include "rm/net/address.h"
#include "scheduler/model/text.h"

namespace bobbin::cli {
namespace {

constexpr std::size_t kMaxWaitingJobs = 100'000;
/// Each may hold a copy of the scheduler.
constexpr std::size_t kMaxWaitingComputations = 4;
constexpr std::chrono::seconds kScriptTimeout{10};

/// Gives `done` what `work` finds off the loop, or `if_busy` at once.
template <typename Value>
void offload(net::Worker& worker, std::function<Value()> work, const service::Done<Value>& done, Value if_busy = {}) {
  const auto result = std::make_shared<Value>(std::move(if_busy));
  net::Task finish = [result, done] { done(std::move(*result)); };
  const bool is_queued = worker.submit([work = std::move(work), result, finish] {
    *result = work();
    return finish;
  });
  if (!is_queued) finish();
}

/// Nodes and masters choose the name, and a script might take anything else for an option or for shell syntax.
bool looks_like_host(std::string_view host) {
  return !host.empty() && host.front() != '-' && std::ranges::all_of(host, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '.' || letter == '-' || letter == '_' || letter == ':';
  });
}

std::string rack_from_script(const std::string& script, const std::string& host) {
  const auto output = run_program({script, host}, kScriptTimeout);
  const auto racks = output ? split_list(*output, " \t\r\n") : std::vector<std::string>();
  if (racks.size() == 1) return racks.front();
  LOG(WARNING) << "The topology script " << script << " gave no rack for " << host << ": "
               << (output ? "it printed " + quote(*output) + " instead of one word" : output.error().message) << ".";
  return "";
}

auto complaint(const char* subject) {
  return [subject](const std::string& name) {
    LOG_EVERY_T(WARNING, 1) << "Gave up looking for the " << subject << " of " << quote(name)
                            << ": it takes too long, or too many look-ups wait.";
  };
}

std::optional<Time> modification_time(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return Time(std::chrono::seconds(status.st_mtim.tv_sec) + Duration(status.st_mtim.tv_nsec / 1'000'000));
}

}  // namespace

SystemEnvironment::SystemEnvironment(net::EventLoop& loop, const conf::Source& source)
    : source_(source),
      groups_(loop, {}, complaint("groups")),
      addresses_(loop, {}, complaint("address")),
      racks_(loop, {}, complaint("rack")),
      files_(loop, 1, kMaxWaitingJobs),
      computations_(loop, 1, kMaxWaitingComputations) {}

void SystemEnvironment::find_groups(std::string user, service::Done<std::vector<std::string>> done) {
  groups_.ask(user, [user] { return system_groups(user); }, std::move(done));
}

void SystemEnvironment::locate(std::string host, std::string script, service::Done<service::Location> done) {
  // Such a name never resolves (RFC 6761). Simulated nodes rely on this answer coming at once.
  if (host.ends_with(".invalid")) return done({});
  const bool is_numeric = net::is_numeric(host);
  if (is_numeric && script.empty()) return done({.ip = std::move(host)});
  if (!looks_like_host(host)) return done({});
  auto find_rack = [this, host, script = std::move(script), done = std::move(done)](const std::string& ip) {
    if (script.empty()) return done({.ip = ip});
    const std::string& name = ip.empty() ? host : ip;
    racks_.ask(
        name, [script, name] { return rack_from_script(script, name); },
        [ip, done](std::string rack) { done({ip, std::move(rack)}); });
  };
  if (is_numeric) return find_rack(host);
  addresses_.ask(host, [host] { return net::resolve(host).value_or(""); }, std::move(find_rack));
}

void SystemEnvironment::load(std::optional<conf::Properties> scheduler_properties,
                             service::Done<Result<conf::Configuration, Problems>> done) {
  using Loaded = Result<conf::Configuration, Problems>;
  const Problems if_busy{{.message = "Too many reloads are waiting. Try again later."}};
  if (scheduler_properties) {
    auto work = [this, edited = std::move(*scheduler_properties)] { return conf::load(source_, edited); };
    return offload<Loaded>(files_, std::move(work), done, if_busy);
  }
  // Advice on a file is only logged, so the reload does not wait for it.
  const auto load_unadvised = [source = source_]() mutable {
    source.advise = nullptr;
    return conf::load(source);
  };
  const auto advise_afterwards = [this, done = std::move(done)](Loaded loaded) {
    const std::shared_ptr<const SchedulerSpec> spec = loaded ? loaded->scheduler : nullptr;
    done(std::move(loaded));
    if (!spec || !source_.advise) return;
    compute(
        [spec, advise = source_.advise] {
          for (const Problem& advice : advise(spec)) LOG(WARNING) << to_string(advice);
        },
        [](bool) {});
  };
  offload<Loaded>(files_, load_unadvised, advise_afterwards, if_busy);
}

void SystemEnvironment::scheduler_file_time(service::Done<std::optional<Time>> done) {
  if (source_.files.folder.empty()) return done(std::nullopt);
  offload<std::optional<Time>>(
      files_, [this] { return modification_time(source_.files.locate("capacity-scheduler.xml")); }, done);
}

void SystemEnvironment::compute(const std::function<void()>& work, const service::Done<bool>& done) {
  const auto run = [work] {
    work();
    return true;
  };
  offload<bool>(computations_, run, done);
}

}  // namespace bobbin::cli

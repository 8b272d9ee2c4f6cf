#include "rm/service/admin/refresher.h"

#include <glog/logging.h>

#include <tuple>
#include <utility>

#include "rm/service/admin/reload_rules.h"
#include "rm/service/context.h"
#include "rm/service/limits.h"
#include "rm/service/plan/changes.h"
#include "scheduler/model/text.h"

namespace bobbin::service {
namespace {

/// More are only counted in the log, which is written on the event loop.
constexpr std::size_t kMaxLoggedWarnings = 100;

/// Freeing thousands of queues takes as long as making them.
template <typename... Values>
void free_off_the_loop(Environment& environment, Values... values) {
  const auto held = std::make_shared<std::optional<std::tuple<Values...>>>(std::in_place, std::move(values)...);
  environment.compute([held] { held->reset(); }, [](bool) {});
}

void log_lines(const std::string& text) {
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty()) LOG(INFO) << line;
  }
}

}  // namespace

Refresher::Refresher(Context& context) : context_(context) {
  if (context.server().auto_refresh_interval && !context.server().mutation.enabled) next_check_ = context.started;
}

void Refresher::reload_queues(std::optional<conf::Properties> scheduler_properties, bool dry_run, Done<Problems> done) {
  const bool reads_file = !scheduler_properties;
  enqueue({std::move(scheduler_properties), reads_file,
           [this, dry_run](conf::Configuration& loaded) { return apply_queues(loaded, dry_run); }, std::move(done)});
}

Problems Refresher::apply_queues(conf::Configuration& loaded, bool dry_run) {
  conf::Configuration& current = context_.configuration;
  Problems problems = reload_problems(current, loaded);
  if (has_errors(problems)) return problems;
  const auto spec = spec_to_reload(current, loaded);
  Result<scheduler::QueueTree, Problems> replaced =
      dry_run ? scheduler::Scheduler(context_.scheduler()).reload(spec) : context_.cluster.scheduler.reload(spec);
  if (!replaced) problems.insert(problems.begin(), replaced.error().begin(), replaced.error().end());
  if (!replaced || dry_run) return problems;

  latest_changes_ = describe({compare_keys(current.scheduler_properties, loaded.scheduler_properties, current.server),
                              compare_queues(*replaced, context_.scheduler().state(), scheduler::DiffScope::kChanged)},
                             kMaxReportedChanges);
  log_lines(latest_changes_);
  current.scheduler = context_.tree().shared_spec();
  current.server.resources.maximum_allocation = loaded.server.resources.maximum_allocation;
  current.warnings = std::move(loaded.warnings);
  free_off_the_loop(context_.seams.environment, std::move(*replaced),
                    std::exchange(current.properties, std::move(loaded.properties)),
                    std::exchange(current.scheduler_properties, std::move(loaded.scheduler_properties)));
  return problems;
}

void Refresher::load_only(conf::Properties scheduler_properties, Apply inspect, Done<Problems> done) {
  enqueue({std::move(scheduler_properties), false, std::move(inspect), std::move(done)});
}

void Refresher::refresh_site(Apply apply, Done<Problems> done) {
  enqueue({std::nullopt, false, std::move(apply), std::move(done)});
}

void Refresher::enqueue(Job job) {
  if (jobs_.size() >= kMaxWaitingRefreshes) {
    return job.done(
        {{.message = over_limit("The server", jobs_.size() + 1, "refreshes waiting", jobs_.size()).message}});
  }
  jobs_.push_back(std::move(job));
  if (jobs_.size() == 1) load_next();
}

void Refresher::load_next() {
  Job& job = jobs_.front();
  if (!job.scheduler_properties && !job.reads_scheduler_file) {
    job.scheduler_properties = context_.configuration.scheduler_properties;
  }
  context_.seams.environment.load(std::move(job.scheduler_properties),
                                  [this](Result<conf::Configuration, Problems> loaded) {
                                    const Problems problems = loaded ? jobs_.front().apply(*loaded) : loaded.error();
                                    context_.conclude(context_.now());
                                    // Still first in line, so that a refresh which this starts waits its turn.
                                    jobs_.front().done(problems);
                                    jobs_.pop_front();
                                    if (!jobs_.empty()) load_next();
                                  });
}

void Refresher::run_timer(Time now) {
  if (now < next_check_) return;
  next_check_ = Time::max();
  context_.seams.environment.scheduler_file_time([this](std::optional<Time> modified) { on_file_time(modified); });
}

void Refresher::on_file_time(std::optional<Time> modified) {
  const bool changed = modified && (file_time_ ? modified != file_time_ : *modified > context_.started);
  if (modified) file_time_ = modified;
  next_check_ = context_.now() + *context_.server().auto_refresh_interval;
  context_.arm_timer();
  if (changed) reload_queues(std::nullopt, false, log_refresh);
}

void log_refresh(const Problems& problems) {
  std::size_t warnings = 0;
  for (const Problem& problem : problems) {
    if (problem.severity == Problem::Severity::kWarning && ++warnings > kMaxLoggedWarnings) continue;
    LOG(WARNING) << to_string(problem);
  }
  if (warnings > kMaxLoggedWarnings) {
    LOG(WARNING) << "There are " << with_thousands(static_cast<int64_t>(warnings))
                 << " warnings in all, which `bobbin check` lists";
  }
  LOG(INFO) << (has_errors(problems) ? "A refresh failed, and changed nothing" : "A refresh has taken effect");
}

Problems set_max_priority(Context& context, int32_t priority) {
  const auto spec = with_max_priority(context.configuration.scheduler, priority);
  if (spec == context.configuration.scheduler) return {};
  if (const auto replaced = context.cluster.scheduler.reload(spec); !replaced) return replaced.error();
  context.configuration.scheduler = spec;
  return {};
}

}  // namespace bobbin::service

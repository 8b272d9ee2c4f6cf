#include "webapp/rest/plan.h"

#include <boost/json/parse.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <iostream>

#include "conf/properties/layers.h"
#include "conf/properties/property_file.h"
#include "rm/cli/commands/cluster_size.h"
#include "rm/cli/commands/configuration.h"
#include "rm/cli/commands/web_client.h"
#include "scheduler/model/text.h"

namespace bobbin::cli {
namespace {

void describe_plan(po::options_description& options) {
  options.add_options()("from", po::value<std::string>()->value_name("OLD.xml"),
                        "Ask no server: compare with this file, on an idle cluster.");
  describe_cluster_size(options);
  options.add_options()("all", "Show every queue and setting, also those that stay as they are.");
  options.add_options()("json", "Print JSON in place of text.");
  WebClient::describe(options);
}

int print_plan(const po::variables_map& values, const service::Plan& plan) {
  if (values.contains("json")) {
    const auto out = webapp::Writer::create(webapp::Format::kJson, webapp::kPlanRoot);
    webapp::write_plan(*out, plan);
    std::cout << out->finish() << "\n";
  } else {
    std::cout << describe(plan);
  }
  return std::cout.flush() && plan.accepted() ? 0 : 1;
}

/// Includes are read here, because the server reads no file that a client names.
Result<std::vector<conf::Setting>, Problems> read_new_settings(const conf::Source& source) {
  Problems problems;
  conf::PropertyFile file = conf::read_required_property_file(
      source.files,
      source.scheduler_file.empty() ? source.files.locate("capacity-scheduler.xml") : source.scheduler_file, problems);

  if (has_errors(problems)) return problems;
  print_problems(problems);
  return std::move(file.settings);
}

std::string plan_request(const std::vector<conf::Setting>& settings) {
  const auto out = webapp::Writer::create(webapp::Format::kJson, {"configuration"});
  std::string_view file;
  out->array("property", settings, [&](const conf::Setting& setting) {
    out->field("name", setting.key);
    if (setting.value) out->field("value", *setting.value);
    if (setting.is_final) out->field("final", "true");
    if (setting.origin.file.text() != file) out->field("file", file = setting.origin.file.text());
    out->field("line", setting.origin.line);
  });
  return out->finish();
}

int plan_on_server(const po::variables_map& values, const std::string& path) {
  if (values.contains("cluster")) throw po::error("--cluster goes with --from; a server knows its own nodes");
  const auto settings = read_new_settings(configuration_source(values, path));
  if (!settings) return print_plan(values, {.problems = settings.error()});
  const Result<WebClient> client = WebClient::find(values);
  const std::string target = values.contains("all") ? "/ws/v1/bobbin/plan?all=true" : "/ws/v1/bobbin/plan";
  const Result<std::string> reply = client ? client->post(target, plan_request(*settings)) : client.error();
  if (!reply) {
    std::cerr << reply.error().message << "\n";
    return 1;
  }
  boost::system::error_code fault;
  const boost::json::value plan = boost::json::parse(*reply, fault);
  const boost::json::value* text = plan.find_pointer("/text", fault);
  const boost::json::value* accepted = plan.find_pointer("/accepted", fault);
  if (text == nullptr || !text->is_string() || accepted == nullptr) {
    std::cerr << "What answers at " << to_string(client->server()) << " is not Bobbin.\n";
    return 1;
  }
  std::cout << (values.contains("json") ? *reply + "\n" : std::string(text->get_string()));
  return std::cout.flush() && *accepted == boost::json::value(true) ? 0 : 1;
}

/// As on a server, the new file meets the site's files that the old one ran with.
int plan_from_files(const po::variables_map& values, const std::string& path) {
  if (values.contains("url")) throw po::error("--from asks no server, so it takes no --url");
  const conf::Source old_source = configuration_source(values, values["from"].as<std::string>());
  const auto before = conf::load(old_source);
  const auto plan = [&]() -> Result<service::Plan, Problems> {
    if (!before) return before.error();
    const auto settings = read_new_settings(configuration_source(values, path));
    if (!settings) return service::Plan{.problems = settings.error()};
    conf::Layers layers;
    Problems overridden;
    layers.add(*settings, overridden);
    print_problems(overridden);
    return service::plan_offline(
        *before, conf::load(old_source, layers.properties()), cluster_size(values, before->scheduler->resource_types),
        values.contains("all") ? scheduler::DiffScope::kEverything : scheduler::DiffScope::kChanged);
  }();
  if (plan) return print_plan(values, *plan);
  print_problems(plan.error());
  std::cerr << "No server would start with the configuration of --from, so there is nothing to compare with.\n";
  return 1;
}

int plan_reload(const po::variables_map& values) {
  const auto files =
      values.contains(kOperands) ? values[kOperands].as<std::vector<std::string>>() : std::vector<std::string>();
  if (files.size() != 1) throw po::error("name one file: the new capacity-scheduler.xml");
  return values.contains("from") ? plan_from_files(values, files.front()) : plan_on_server(values, files.front());
}

}  // namespace

const Command kPlan{"plan", "Say what reloading a new capacity-scheduler.xml would do, and change nothing.",
                    describe_plan, plan_reload, "[OPTION...] NEW.xml"};

}  // namespace bobbin::cli

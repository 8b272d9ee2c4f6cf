#include "conf/load.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <tuple>

#include "conf/capacity/scheduler_reader.h"
#include "conf/catalogue/key_checks.h"
#include "conf/placement/placement_reader.h"
#include "conf/properties/layers.h"
#include "conf/site/monitors.h"
#include "conf/site/node_files.h"
#include "conf/site/secrets.h"
#include "conf/site/server_reader.h"
#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

constexpr std::string_view kRootQueuesKey = "yarn.scheduler.capacity.root.queues";

/// Keys that bear on scheduling but that Hadoop does not take from capacity-scheduler.xml.
constexpr std::string_view kSiteOnlyKeys[] = {
    "yarn.acl.enable",
    "yarn.cluster.max-application-priority",
    "yarn.resourcemanager.scheduler.monitor.enable",
    "yarn.resourcemanager.scheduler.monitor.policies",
    "yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms",
};

/// Orders the problems by place, drops those that were found twice, and keeps each on one line.
void tidy(Problems& problems) {
  for (Problem& problem : problems) {
    if (problem.key.find_first_of("\r\n") != std::string::npos) problem.key = quote(problem.key);
  }
  const auto rank = [](const Problem& each) {
    return std::tie(each.origin.file.text(), each.origin.line, each.key, each.message);
  };
  std::ranges::sort(problems, {}, rank);
  problems.erase(std::ranges::unique(problems).begin(), problems.end());
}

class Loader {
 public:
  explicit Loader(const Source& source) : source_(source) {}

  PropertyFile read_file(std::string_view name) {
    PropertyFile file = read_property_file(source_.files, name, problems_);
    files_complete_ &= file.complete;
    has_site_file_ |= file.exists && name == "yarn-site.xml";
    return file;
  }

  PropertyFile read_scheduler_file() {
    if (source_.scheduler_file.empty()) return read_file("capacity-scheduler.xml");
    return read_required_property_file(source_.files, source_.scheduler_file, problems_);
  }

  Result<Configuration, Problems> load(const PropertyFile& scheduler_file) {
    Configuration configuration = read_all(scheduler_file);
    const auto& judge_tree = has_errors(problems_) ? source_.check_queues : source_.advise;
    if (configuration.scheduler != nullptr && judge_tree) {
      std::ranges::move(judge_tree(configuration.scheduler), std::back_inserter(problems_));
    }
    tidy(problems_);
    if (has_errors(problems_)) return std::move(problems_);
    configuration.warnings = std::move(problems_);
    return configuration;
  }

 private:
  Configuration read_all(const PropertyFile& scheduler_file) {
    check_folder();
    const Layers site_layers = layer_site();
    Reader site(site_layers.properties(), source_.variables, problems_);
    Configuration configuration{.server = read_server_spec(site, source_.files)};
    check_absent_features(site);
    configuration.server.nodes.resource_overrides = read_dynamic_resources(site_layers, site);
    // Without a part of its keys, the queue tree would show errors that are not there.
    if (!scheduler_file.complete || (!files_complete_ && !scheduler_file.exists)) return configuration;

    configuration.properties = layer_scheduler(site_layers, scheduler_file, configuration.scheduler_properties);
    Reader reader(configuration.properties, source_.variables, problems_);
    // Whoever may edit a queue could otherwise read a password in its settings, or in the error about them.
    reader.guard_secrets([&](std::string_view name) { return is_secret_beside_queues(configuration.server, name); });
    configuration.server.resources = with_maximum_allocation(configuration.server.resources, reader);
    auto scheduler = std::make_shared<SchedulerSpec>(read_scheduler_spec(reader, configuration.server.resources));
    if (scheduler->queues.empty() && reader.has(kRootQueuesKey)) return configuration;  // Past a limit.
    scheduler->placement = read_placement_spec(reader, source_.files);
    configuration.scheduler = std::move(scheduler);
    configuration.server.auto_refresh_interval = read_auto_refresh(reader);
    configuration.server.recovery.fail_fast =
        reader.boolean("yarn.scheduler.capacity.application.fail-fast").value_or(false);
    check_monitor_policies(reader);
    warn_of_unread_keys(site, reader, *configuration.scheduler);
    // A file that is tried alone may be meant for a site that turns ACLs on.
    if (has_site_file_ || source_.scheduler_file.empty()) warn_of_unenforced_acls(reader, *configuration.scheduler);
    return configuration;
  }

  void check_folder() {
    const Files& files = source_.files;
    std::error_code fault;
    if (files.folder.empty() || !files.texts.empty() || std::filesystem::is_directory(files.folder, fault)) return;
    problems_.push_back({.message = "the configuration folder " + quote(files.folder) +
                                    " cannot be read: " + (fault ? fault.message() : "it is not a folder")});
  }

  Layers layer_site() {
    Layers layers;
    for (const auto& [key, value] : source_.overrides) layers.override_with(trim(key), value, {"-D"});
    for (const char* name : {"core-site.xml", "yarn-site.xml", "resource-types.xml"}) {
      layers.add(read_file(name).settings, problems_);
    }
    return layers;
  }

  ByName<Resource> read_dynamic_resources(const Layers& site_layers, Reader& site) {
    const PropertyFile file = read_file("dynamic-resources.xml");
    if (!file.exists) return read_resource_overrides(site);
    Layers layers = site_layers;
    layers.add(file.settings, problems_);
    Reader reader(layers.properties(), source_.variables, problems_);
    return read_resource_overrides(reader);
  }

  /// Puts the file's own properties in `own`.
  Properties layer_scheduler(Layers layers, const PropertyFile& file, Properties& own) {
    std::vector<Setting> defaults;
    if (!file.exists && layers.properties().find(kRootQueuesKey) == nullptr) {
      defaults = {{std::string(kRootQueuesKey), "default"}};
      constexpr const char* kCapacityKey = "yarn.scheduler.capacity.root.default.capacity";
      if (layers.properties().find(kCapacityKey) == nullptr) defaults.push_back({kCapacityKey, "100"});
    }
    const std::vector<Setting>& settings = file.exists ? file.settings : defaults;
    Layers alone;
    alone.add(settings, problems_);
    own = std::move(alone).properties();

    Properties effective = own;
    std::vector<Setting> contested;
    for (const Setting& setting : settings) {
      if (std::ranges::find(kSiteOnlyKeys, setting.key) != std::end(kSiteOnlyKeys)) {
        problems_.push_back({Problem::Severity::kWarning, setting.origin, setting.key,
                             "this key has no effect in capacity-scheduler.xml; move it to yarn-site.xml"});
        effective.erase(setting.key);
      } else if (layers.has_say_in(setting.key)) {
        contested.push_back(setting);
      }
    }
    return std::move(layers).under(std::move(effective), contested, problems_);
  }

  const Source& source_;
  Problems problems_;
  bool files_complete_ = true;
  bool has_site_file_ = false;
};

}  // namespace

Result<Configuration, Problems> load(const Source& source) {
  Loader loader(source);
  return loader.load(loader.read_scheduler_file());
}

Result<Configuration, Problems> load(const Source& source, const Properties& scheduler_properties) {
  PropertyFile file{.exists = true};
  for (const auto& [key, property] : scheduler_properties.all()) {
    file.settings.push_back({.key = key, .value = property.value, .origin = property.origin});
  }
  return Loader(source).load(file);
}

}  // namespace bobbin::conf

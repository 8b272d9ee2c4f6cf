#include <algorithm>

#include "conf/site/secrets.h"
#include "scheduler/model/text.h"
#include "webapp/http/call.h"
#include "webapp/monitoring/monitoring.h"
#include "webapp/site.h"

namespace bobbin::webapp {
namespace {

/// Values are as written, so that `${env.NAME}` gives nothing of the environment away.
void write_site_property(Writer& out, Format format, const conf::ServerSpec& settings, const std::string& key,
                         const conf::Property& property) {
  const bool json = format == Format::kJson;
  const std::string_view file = property.origin.file;
  out.field(json ? "key" : "name", key);
  out.field("value", conf::is_secret(settings, key) ? std::string_view("<redacted>") : property.value);
  out.field(json ? "resource" : "source", file.substr(file.rfind('/') + 1));
}

}  // namespace

Outcome get_conf(Call& call) {
  // Unlike the rest of Hadoop's API, this is XML unless JSON is asked for by name.
  const bool json = call.header("Accept").value_or("").find("json") != std::string_view::npos;
  call.format = json ? Format::kJson : Format::kXml;
  constexpr Root kRoot{"configuration", false};
  const conf::Configuration& configuration = call.service.configuration();

  if (const std::optional<std::string_view> name = call.target.value("name")) {
    const conf::Property* property = configuration.properties.find(*name);
    if (property == nullptr) return Failure{kNotFound, "No file sets " + quote(*name) + "."};
    return call.send(kRoot, [&](Writer& out) {
      out.object("property",
                 [&] { write_site_property(out, call.format, configuration.server, std::string(*name), *property); });
    });
  }
  auto describe = [format = call.format, settings = configuration.server,
                   properties = configuration.properties](Writer& out) {
    out.array(format == Format::kJson ? "properties" : "property", properties.all(),
              [&](const auto& entry) { write_site_property(out, format, settings, entry.first, entry.second); });
  };
  return call.send_later(kRoot, 0, std::move(describe));
}

Outcome get_health(Call& call) {
  constexpr std::size_t kMaxShown = 100;
  const std::vector<std::string>& faults = call.site.auditor.faults(call.service);
  const auto describe = [&](Writer& out) {
    out.field("healthy", faults.empty());
    out.field("activeNodes", call.service.reports().node_counters()[core::NodeState::kRunning]);
    out.text_list("faults", std::span(faults).first(std::min(faults.size(), kMaxShown)));
  };
  return call.send({"health", false}, describe, faults.empty() ? 200 : 503);
}

Outcome get_is_active(Call& call) { return call.send_text(kPlainText, "I am Active!"); }

}  // namespace bobbin::webapp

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
  const std::string_view file = property.origin.file.text();
  out.field(json ? "key" : "name", key);
  out.field("value", conf::is_secret(settings, key) ? std::string_view("<redacted>") : property.value);
  out.field(json ? "resource" : "source", file.substr(file.rfind('/') + 1));
}

}  // namespace

Format settings_format(const net::HttpRequest& request) {
  const bool json = net::find_header(request.headers, "Accept").value_or("").find("json") != std::string_view::npos;
  return json ? Format::kJson : Format::kXml;
}

OrFailure<Describe> describe_settings(const conf::Configuration& configuration, const Target& target, Format format) {
  if (const std::optional<std::string_view> name = target.value("name")) {
    const conf::Property* found = configuration.properties.find(*name);
    if (found == nullptr) return Failure{kNotFound, "No file sets " + quote(*name) + "."};
    return Describe(
        [format, settings = configuration.server, key = std::string(*name), property = *found](Writer& out) {
          out.object("property", [&] { write_site_property(out, format, settings, key, property); });
        });
  }
  return Describe([format, settings = configuration.server, properties = configuration.properties](Writer& out) {
    out.array(format == Format::kJson ? "properties" : "property", properties.all(),
              [&](const auto& entry) { write_site_property(out, format, settings, entry.first, entry.second); });
  });
}

Outcome get_conf(Call& call) {
  call.format = settings_format(call.request());
  OrFailure<Describe> describe = describe_settings(call.service.configuration(), call.target, call.format);
  return describe ? call.send_later(kSettingsRoot, 0, std::move(*describe)) : describe.error();
}

void write_health(Writer& out, std::span<const std::string> faults, int64_t active_nodes, std::string_view ha_state) {
  constexpr std::size_t kMaxShown = 100;
  out.field("healthy", faults.empty());
  out.field("haState", ha_state);
  out.field("activeNodes", active_nodes);
  out.text_list("faults", faults.first(std::min(faults.size(), kMaxShown)));
}

Outcome get_health(Call& call) {
  const std::vector<std::string>& faults = call.site.auditor.faults(call.service);
  const int64_t nodes = call.service.reports().node_counters()[core::NodeState::kRunning];
  return call.send(
      kHealthRoot, [&](Writer& out) { write_health(out, faults, nodes, "ACTIVE"); }, faults.empty() ? 200 : 503);
}

Outcome get_is_active(Call& call) { return call.send_text(kPlainText, "I am Active!"); }

}  // namespace bobbin::webapp

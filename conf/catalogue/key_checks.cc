#include "conf/catalogue/key_checks.h"

#include <algorithm>
#include <string>

#include "conf/catalogue/catalogue.h"
#include "conf/properties/values.h"
#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

bool switches_on(Reader& reader, const AbsentFeature& absent) {
  if (absent.off == "false") return reader.boolean(absent.key).value_or(false);
  const std::vector<std::string> items = reader.list(absent.key).value_or(std::vector<std::string>());
  const std::vector<std::string> off = split_list(to_lower(absent.off), "|");
  const auto is_off = [&off](const std::string& item) { return std::ranges::count(off, to_lower(item)) > 0; };
  // RPC protection lists alternatives; in every other list, each item is switched on.
  if (absent.key == "hadoop.rpc.protection" && std::ranges::any_of(items, is_off)) return false;
  return !std::ranges::all_of(items, is_off);
}

std::string remedy_for(const AbsentFeature& absent) {
  if (!absent.remedy.empty()) return std::string(absent.remedy);
  if (absent.off.empty() || absent.off.starts_with("org.")) return "remove the key";
  return std::string("set it to ").append(split(absent.off, '|').front());
}

void report_absent(Reader& reader, const AbsentFeature& absent) {
  const bool refused = absent.verdict == AbsentFeature::Verdict::kRefuse;
  const std::string message = quote(reader.trimmed(absent.key).value_or("")) +
                              (refused ? " cannot be used" : " has no effect") + ": Bobbin does not support " +
                              std::string(absent.feature) + "; " + remedy_for(absent);
  if (refused) {
    reader.error(absent.key, message);
  } else {
    reader.warn(absent.key, message);
  }
}

}  // namespace

void check_absent_features(Reader& site) {
  for (const AbsentFeature& absent : absent_features()) {
    if (!site.has(absent.key) || !switches_on(site, absent)) continue;
    if (absent.needs.empty() || site.boolean(absent.needs).value_or(false)) report_absent(site, absent);
  }
}

void warn_of_unread_keys(const Reader& site, Reader& scheduler) {
  for (const std::string_view key : scheduler.unread("")) {
    const bool from_site = site.has(key) && site.origin(key) == scheduler.origin(key);
    const bool mistyped = has_invisible_character(key) || key.find_first_of(" \t\n") != std::string_view::npos;
    if (from_site && !mistyped && (site.was_read(key) || is_inert(key))) continue;
    if (mistyped) {
      scheduler.warn(key, "this key has no effect, because its name holds a space or an invisible character");
    } else if (from_site || key.starts_with("yarn.scheduler.capacity.")) {
      scheduler.warn(key, "this key is unknown, and has no effect; check its spelling");
    } else {
      scheduler.warn(
          key, "this key has no effect in capacity-scheduler.xml; check its spelling, or move it to yarn-site.xml");
    }
  }
}

}  // namespace bobbin::conf

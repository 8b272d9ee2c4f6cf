#include "conf/yunikorn/wrappers.h"

#include <algorithm>

#include "scheduler/model/text.h"

namespace bobbin::yunikorn {
namespace {

/// Where queues were found. A later one wins.
enum class Wrapper : uint8_t { kOldHelmValue, kDefaults, kLiveConfigMap, kNone };

struct Candidate {
  Wrapper wrapper;
  const YamlEntry* entry;
  /// The map of settings that it is one of, if any.
  const YamlValue* settings = nullptr;
};

std::string_view text_under(const YamlValue& map, std::string_view key, std::string_view otherwise) {
  const YamlEntry* entry = map.find(key);
  return entry != nullptr ? std::string_view(entry->value->text) : otherwise;
}

/// Charts nest one another's values, and `kubectl get` lists its objects, so the search goes to any depth.
void find_candidates(const YamlValue& value, Wrapper wrapper, std::vector<Candidate>& found) {
  const YamlEntry* metadata = value.find("metadata");
  if (metadata != nullptr && text_under(*metadata->value, "name", "") == "yunikorn-configs") {
    wrapper = Wrapper::kLiveConfigMap;
  }
  const std::string queues_key = cat(text_under(value, "service.policyGroup", "queues"), ".yaml");
  for (const YamlEntry& entry : value.entries) {
    if (entry.key == queues_key) {
      found.push_back({wrapper, &entry, &value});
    } else if (entry.key == "configuration" && entry->text.find("partitions") != std::string::npos) {
      found.push_back({Wrapper::kOldHelmValue, &entry});
    } else {
      find_candidates(*entry.value, wrapper, found);
    }
  }
}

void warn_of_service_settings(const Candidate& chosen, Findings& findings) {
  if (chosen.settings == nullptr) return;
  for (const YamlEntry& entry : chosen.settings->entries) {
    if (&entry == chosen.entry || entry.key == "service.policyGroup") continue;
    findings.warn(entry.line, cat(quote(entry.key), " is not about the queues in use, and is left out"));
  }
}

}  // namespace

std::optional<YamlEntry> unwrap(const std::vector<YamlEntry>& documents, Findings& findings) {
  std::vector<Candidate> found;
  for (const YamlEntry& document : documents) {
    if (document->find("partitions") != nullptr) {
      found.push_back({Wrapper::kNone, &document});
    } else {
      find_candidates(*document.value, Wrapper::kDefaults, found);
    }
  }
  if (found.empty()) {
    findings.error(0,
                   "there are no queues here; give a file with 'partitions' at its top, or Helm values or a "
                   "ConfigMap with 'queues.yaml'");
    return std::nullopt;
  }
  const Candidate& chosen = *std::ranges::max_element(found, {}, &Candidate::wrapper);
  for (const Candidate& other : found) {
    if (&other == &chosen) continue;
    findings.warn(other.entry->line,
                  cat("these queues are left out in favour of those on line ", std::to_string(chosen.entry->line)));
  }
  warn_of_service_settings(chosen, findings);
  if ((*chosen.entry)->kind != YamlValue::Kind::kText) return *chosen.entry;

  const std::vector<YamlEntry> inner = parse_embedded_yaml(*chosen.entry, findings);
  if (findings.failed()) return std::nullopt;
  if (inner.size() > 1) findings.warn(inner[1].line, "only the first document counts; this one is left out");
  return inner.empty() ? *chosen.entry : inner.front();
}

}  // namespace bobbin::yunikorn

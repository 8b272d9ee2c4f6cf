#include "rm/service/plan/changes.h"

#include <algorithm>
#include <span>

#include "conf/site/secrets.h"
#include "scheduler/model/text.h"

namespace bobbin::service {
namespace {

std::string_view significant_part(std::string_view key, std::string_view value) {
  return key.find(".acl_") == std::string_view::npos ? trim(value) : value;
}

void write_key(std::string& text, const KeyChange& change) {
  const char* mark = !change.before ? "  + " : !change.after ? "  - " : "  ~ ";
  text.append(mark).append(printable(change.key)).append(": ");
  if (change.before) text.append(quote(*change.before));
  if (change.before && change.after) text.append(" -> ");
  if (change.after) text.append(quote(*change.after));
  text.append("\n");
}

void write_queue(std::string& text, const scheduler::QueueDiff& queue) {
  using Fate = scheduler::QueueDiff::Fate;
  constexpr std::size_t kNameWidth = 24;
  const bool changed = std::ranges::any_of(queue.facts, [](const auto& fact) { return fact.before != fact.after; });
  const char* kept = changed ? "  ~ " : "    ";
  text.append(queue.fate == Fate::kAdded ? "  + " : queue.fate == Fate::kRemoved ? "  - " : kept);
  text.append(printable(queue.path)).append("\n");
  for (const scheduler::FactChange& fact : queue.facts) {
    std::string line(fact.name);
    if (!fact.label.empty()) line.append(" on ").append(fact.label);
    line.append(kNameWidth - std::min(line.size(), kNameWidth - 2), ' ');
    if (queue.fate == Fate::kKept && fact.before != fact.after)
      line.append(fact.before.value_or("none")).append(" -> ");
    line.append((queue.fate == Fate::kRemoved ? fact.before : fact.after).value_or("none"));
    text.append("      ").append(printable(line)).append("\n");
  }
}

template <typename Item>
void write_section(std::string& text, std::string_view title, const std::vector<Item>& items, std::size_t limit,
                   void (*write_item)(std::string&, const Item&)) {
  if (items.empty()) return;
  text.append(title).append(":\n");
  for (const Item& item : std::span(items).first(std::min(limit, items.size()))) write_item(text, item);
  if (items.size() > limit) text.append("  and ").append(std::to_string(items.size() - limit)).append(" more\n");
}

}  // namespace

std::vector<KeyChange> compare_keys(const conf::Properties& before, const conf::Properties& after,
                                    const conf::ServerSpec& server) {
  std::vector<KeyChange> changes;
  const auto shown = [&](const auto& entry) {
    return conf::is_secret(server, entry.first) ? "******"
                                                : std::string(significant_part(entry.first, entry.second.value));
  };
  auto old = before.all().begin();
  for (const auto& entry : after.all()) {
    for (; old != before.all().end() && old->first < entry.first; ++old)
      changes.push_back({old->first, shown(*old), {}});
    if (old == before.all().end() || old->first != entry.first) {
      changes.push_back({entry.first, {}, shown(entry)});
      continue;
    }
    if (old->second.value != entry.second.value &&
        significant_part(entry.first, old->second.value) != significant_part(entry.first, entry.second.value)) {
      changes.push_back({entry.first, shown(*old), shown(entry)});
    }
    ++old;
  }
  for (; old != before.all().end(); ++old) changes.push_back({old->first, shown(*old), {}});
  return changes;
}

std::string describe(const Changes& changes, std::size_t limit) {
  if (changes.keys.empty() && changes.queues.empty()) return "No key and no queue changes.\n";
  std::string text;
  write_section(text, "Keys", changes.keys, limit, write_key);
  write_section(text, "Queues", changes.queues, limit, write_queue);
  return text;
}

}  // namespace bobbin::service

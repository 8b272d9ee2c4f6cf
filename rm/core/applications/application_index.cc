#include "rm/core/applications/application_index.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "scheduler/model/text.h"

namespace bobbin::core {

std::vector<ApplicationIndex::Term> ApplicationIndex::terms(const Application& application) {
  const Submission& submission = *application.submission;
  std::vector<Term> terms{{Field::kState, std::string(name(application.state))},
                          {Field::kUser, submission.user},
                          {Field::kQueue, application.queue},
                          {Field::kType, to_lower(submission.type)}};
  for (const std::string& tag : submission.tags) terms.emplace_back(Field::kTag, to_lower(tag));
  return terms;
}

void ApplicationIndex::add(AppHandle handle, const Application& application) {
  all_.emplace(application.ordinal, handle);
  for (Term& term : terms(application)) by_term_[std::move(term)].emplace(application.ordinal, handle);
}

void ApplicationIndex::remove(const Application& application) {
  all_.erase(application.ordinal);
  for (const Term& term : terms(application)) {
    const auto found = by_term_.find(term);
    if (found == by_term_.end()) continue;
    found->second.erase(application.ordinal);
    if (found->second.empty()) by_term_.erase(found);
  }
}

std::vector<const ApplicationIndex::Postings*> ApplicationIndex::postings(const Condition& condition) const {
  std::set<const Postings*> lists;
  for (const std::string& value : condition.values) {
    if (const auto found = by_term_.find({condition.field, value}); found != by_term_.end())
      lists.insert(&found->second);
  }
  return {lists.begin(), lists.end()};
}

std::vector<AppHandle> ApplicationIndex::find(std::span<const Condition> conditions) const {
  using Alternatives = std::vector<const Postings*>;
  std::vector<Alternatives> required{{&all_}};
  for (const Condition& condition : conditions) required.push_back(postings(condition));
  std::ranges::sort(required, {}, [](const Alternatives& lists) {
    return std::accumulate(lists.begin(), lists.end(), std::size_t{0},
                           [](std::size_t sum, const Postings* list) { return sum + list->size(); });
  });

  std::vector<std::pair<uint64_t, AppHandle>> candidates;
  for (const Postings* list : required.front()) candidates.insert(candidates.end(), list->begin(), list->end());
  std::ranges::sort(candidates);
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());

  std::vector<AppHandle> found;
  for (const auto& candidate : candidates) {
    const auto has_it = [&](const Postings* list) { return list == &all_ || list->contains(candidate.first); };
    const auto met = [&](const Alternatives& lists) { return std::ranges::any_of(lists, has_it); };
    if (std::all_of(required.begin() + 1, required.end(), met)) found.push_back(candidate.second);
  }
  return found;
}

std::vector<std::string> ApplicationIndex::queues_within(std::string_view top) const {
  std::vector<std::string> paths{std::string(top)};
  const Term below{Field::kQueue, paths.front() + '.'};
  for (auto entry = by_term_.lower_bound(below); entry != by_term_.end(); ++entry) {
    if (entry->first.first != Field::kQueue || !entry->first.second.starts_with(below.second)) break;
    paths.push_back(entry->first.second);
  }
  return paths;
}

}  // namespace bobbin::core

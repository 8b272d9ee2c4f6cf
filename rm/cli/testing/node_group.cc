#include "rm/cli/testing/node_group.h"

#include <algorithm>
#include <charconv>

#include "scheduler/model/text.h"

namespace bobbin::cli {
namespace {

Error bad_group(std::string cause) { return {ErrorCode::kBadArgument, std::move(cause)}; }

Result<int64_t> parse_figure(std::string_view text, std::string_view name, int64_t least) {
  text = trim(text);
  int64_t figure = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), figure);
  if (fault == std::errc::result_out_of_range) return bad_group(std::string(name) + " is too large");
  if (fault == std::errc() && end == text.data() + text.size() && figure >= least) return figure;
  return bad_group(std::string(name) + " must be a whole number of at least " + std::to_string(least) + ", not " +
                   quote(text));
}

Result<void> add_custom_amount(NodeGroup& group, std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const std::string type(trim(text.substr(0, colon)));
  if (colon == std::string_view::npos || type.empty()) return bad_group(quote(text) + " is not TYPE:N");
  if (std::ranges::any_of(group.custom_amounts, [&](const auto& given) { return given.first == type; })) {
    return bad_group(quote(type) + " is given twice");
  }
  const Result<int64_t> amount = parse_figure(text.substr(colon + 1), "N", 0);
  if (!amount) return amount.error();
  group.custom_amounts.emplace_back(type, *amount);
  return {};
}

Result<NodeGroup> parse_node_group(std::string_view text) {
  NodeGroup group;
  if (const std::size_t at = text.find('@'); at != std::string_view::npos) {
    group.label = trim(text.substr(at + 1));
    if (group.label.empty()) return bad_group("no label follows '@'");
    text = text.substr(0, at);
  }
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return bad_group("it has no COUNT");
  const std::vector<std::string_view> amounts = split(text.substr(colon + 1), ',');
  if (amounts.size() < 2) return bad_group("it has no VCORES");

  const Result<int64_t> count = parse_figure(text.substr(0, colon), "COUNT", 1);
  const Result<int64_t> memory = parse_figure(amounts[0], "MB", 1);
  const Result<int64_t> vcores = parse_figure(amounts[1], "VCORES", 1);
  for (const Result<int64_t>* figure : {&count, &memory, &vcores}) {
    if (!*figure) return figure->error();
  }
  group.count = *count;
  group.size = Resource(*memory, *vcores);
  for (std::size_t index = 2; index < amounts.size(); ++index) {
    if (const Result<void> added = add_custom_amount(group, amounts[index]); !added) return added.error();
  }
  return group;
}

}  // namespace

Result<std::vector<NodeGroup>> parse_node_groups(const std::vector<std::string>& texts) {
  std::vector<NodeGroup> groups;
  int64_t room = kMaxSimulatedNodes;
  for (const std::string& text : texts) {
    Result<NodeGroup> group = parse_node_group(text);
    if (!group) {
      return bad_group(
          quote(text).append(" is not ").append(kNodeGroupSyntax).append(": ").append(group.error().message));
    }
    if (group->count > room) return bad_group("the limit is " + with_thousands(kMaxSimulatedNodes) + " nodes in all");
    room -= group->count;
    groups.push_back(std::move(*group));
  }
  return groups;
}

Result<Resource> whole_size(const NodeGroup& group, const ResourceTypes& types) {
  Resource size = group.size;
  for (const auto& [type, amount] : group.custom_amounts) {
    const std::optional<std::size_t> position = types.find(type);
    if (!position) return bad_group("There is no resource type " + quote(type) + ". Add it to yarn.resource-types.");
    if (*position <= kVcores) return bad_group(quote(type) + " is given by MB,VCORES, and cannot be a TYPE.");
    size[*position] = amount;
  }
  return size;
}

}  // namespace bobbin::cli

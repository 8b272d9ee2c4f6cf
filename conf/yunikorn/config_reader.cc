#include "conf/yunikorn/config_reader.h"

#include <algorithm>
#include <set>

#include "conf/properties/values.h"
#include "conf/yunikorn/fields.h"
#include "conf/yunikorn/quantities.h"
#include "conf/yunikorn/rule_reader.h"
#include "scheduler/model/text.h"

namespace bobbin::yunikorn {
namespace {

bool are_same_limits(const std::vector<Limit>& left, const std::vector<Limit>& right) {
  return std::ranges::equal(left, right, [](const Limit& one, const Limit& other) {
    return one.users == other.users && one.groups == other.groups && one.resources == other.resources &&
           one.applications == other.applications;
  });
}

class PartitionReader {
 public:
  explicit PartitionReader(Findings& findings) : findings_(findings) {}

  Partition read(const YamlEntry& entry) {
    const Fields fields(entry, {"name", "queues", "placementrules", "limits", "nodesortpolicy", "preemption"},
                        findings_);
    read_root(fields);
    partition_.rules = read_rules(fields.list("placementrules"), findings_);
    if (const YamlEntry* policy = fields.find("nodesortpolicy")) read_node_order(*policy);
    if (const YamlEntry* preemption = fields.find("preemption")) {
      partition_.preemption = Fields(*preemption, {"enabled"}, findings_).flag("enabled");
    }
    return std::move(partition_);
  }

 private:
  /// Unless the only queue at the top is the root, one is put above them.
  void read_root(const Fields& fields) {
    std::vector<Queue> top = read_queues(fields);
    Queue& root = partition_.root;
    if (top.empty()) findings_.error(fields.line("queues"), "the partition has no 'queues'; check their indentation");
    if (top.size() == 1 && top[0].name == "root") {
      root = std::move(top[0]);
    } else {
      root = {.line = fields.line("queues"), .name = "root", .children = std::move(top)};
    }
    root.parent = true;
    if (!root.terms.guaranteed.empty() || !root.terms.maximum.empty()) {
      findings_.error(root.line, "the root has the whole cluster; remove its 'resources'");
    }

    std::vector<Limit> limits = read_limits(fields);
    if (root.limits.empty()) {
      root.limits = std::move(limits);
    } else if (!limits.empty() && !are_same_limits(limits, root.limits)) {
      findings_.error(fields.line("limits"), "the partition's limits differ from the root's; keep one of the lists");
    }
  }

  std::vector<Queue> read_queues(const Fields& owner) {
    std::vector<Queue> queues;
    std::set<std::string> names;
    for (const YamlEntry& entry : owner.list("queues")) {
      const Queue& queue = queues.emplace_back(read_queue(entry));
      if (!names.insert(queue.name).second) {
        findings_.error(entry.line, cat("a sibling is named ", quote(queue.name), " too, case aside; rename one"));
      }
    }
    return queues;
  }

  Queue read_queue(const YamlEntry& entry) {
    const Fields fields(entry,
                        {"name", "parent", "queues", "resources", "maxapplications", "properties", "submitacl",
                         "adminacl", "childtemplate", "limits"},
                        findings_);
    Queue queue{.line = entry.line,
                .name = read_name(fields),
                .submit_acl = read_acl(fields, "submitacl"),
                .admin_acl = read_acl(fields, "adminacl"),
                .terms = read_terms(fields),
                .limits = read_limits(fields),
                .children = read_queues(fields)};
    queue.parent = fields.flag("parent").value_or(false) || !queue.children.empty();
    if (const YamlEntry* child = fields.find("childtemplate")) {
      queue.child_template = read_terms(Fields(*child, {"resources", "maxapplications", "properties"}, findings_));
    }
    return queue;
  }

  std::string read_name(const Fields& fields) {
    const std::string written = fields.text("name");
    std::string name = to_lower(written);
    if (!is_queue_name(name)) {
      findings_.error(fields.line("name"),
                      cat("the queue's name is ", quote(written), "; give it 1 to 64 letters, digits and _:#/@-"));
    } else if (name != written && name != "root") {
      findings_.warn(fields.line("name"), cat(quote(written), " becomes ", quote(name), ", as in YuniKorn; ",
                                              "submissions must spell it in lower case too"));
    }
    return name;
  }

  /// "USERS GROUPS", as in Hadoop.
  std::string read_acl(const Fields& fields, std::string_view key) {
    const std::string text = fields.text(key);
    if (split_list(text, " ").size() > 2) {
      findings_.error(fields.line(key), cat(quote(text), " is no ACL; write 'user1,user2 group1,group2'"));
    }
    const std::size_t space = std::min(text.find(' '), text.size());
    std::vector<std::string> users = split_list(text.substr(0, space), ",");
    std::vector<std::string> groups = split_list(text.substr(space), ", ");
    if (users == std::vector<std::string>{"*"} || groups == std::vector<std::string>{"*"}) return "*";
    keep_names(users, is_user_name, fields.line(key), findings_);
    keep_names(groups, is_group_name, fields.line(key), findings_);
    return groups.empty() ? join(users, ",") : cat(join(users, ","), " ", join(groups, ","));
  }

  Terms read_terms(const Fields& fields) {
    Terms terms{.applications = fields.count("maxapplications")};
    for (const YamlEntry& property : fields.pairs("properties")) read_property(property, terms);
    const YamlEntry* entry = fields.find("resources");
    if (entry == nullptr) return terms;
    const Fields resources(*entry, {"guaranteed", "max"}, findings_);
    terms.guaranteed = read_amounts(resources.pairs("guaranteed"), partition_.custom_types, findings_);
    std::erase_if(terms.guaranteed, [](const auto& amount) { return amount.second == 0; });
    const std::span<const YamlEntry> maximum = resources.pairs("max");
    if (are_all_zero(maximum)) {
      findings_.warn(resources.line("max"), "a maximum that is all zeros is left out, as YuniKorn ignores it");
    } else {
      terms.maximum = read_amounts(maximum, partition_.custom_types, findings_);
    }
    return terms;
  }

  void read_property(const YamlEntry& property, Terms& terms) {
    const std::string& key = property.key;
    const std::string value = to_lower(trim(property->text));
    const std::optional<int64_t> number = conf::parse_integer(value);
    if (key == "application.sort.policy" && (value == "fair" || value == "fifo" || value == "stateaware")) {
      terms.fair = value == "fair";
      if (value == "stateaware") findings_.warn(property.line, "stateaware becomes fifo, as it has since YuniKorn 1.6");
    } else if (key == "priority.offset" && number && std::in_range<int32_t>(*number)) {
      terms.priority = static_cast<int32_t>(*number);
      if (*number == 0) return;
      findings_.warn(property.line,
                     "priority.offset becomes the queue's priority, which ranks it among its siblings "
                     "only, as if it were fenced");
    } else if (key == "preemption.policy" && (value == "disabled" || value == "default")) {
      terms.preemption_disabled = value == "disabled";
    } else if (!holds_anyway(key, value)) {
      findings_.warn(property.line, cat("the property ", quote(key), " with the value ", quote(property->text),
                                        " has no equivalent, and is left out"));
    }
  }

  static bool holds_anyway(std::string_view key, std::string_view value) {
    return (key == "priority.policy" && value == "fence") || (key == "application.sort.priority" && value == "enabled");
  }

  std::vector<Limit> read_limits(const Fields& owner) {
    std::vector<Limit> limits;
    for (const YamlEntry& entry : owner.list("limits")) {
      const Fields fields(entry, {"limit", "users", "groups", "maxresources", "maxapplications"}, findings_);
      const std::span<const YamlEntry> resources = fields.pairs("maxresources");
      limits.push_back({entry.line, fields.texts("users"), fields.texts("groups"),
                        read_amounts(resources, partition_.custom_types, findings_), fields.count("maxapplications")});
      if (are_all_zero(resources)) {
        findings_.error(fields.line("maxresources"), "'maxresources' are all zero; raise one, or remove them");
      } else if (resources.empty() && limits.back().applications == 0) {
        findings_.error(entry.line, "the limit limits nothing; give it 'maxresources' or 'maxapplications'");
      }
    }
    return limits;
  }

  void read_node_order(const YamlEntry& entry) {
    std::string type = entry->text;
    if (entry->kind != YamlValue::Kind::kText) {
      const Fields fields(entry, {"type", "resourceweights"}, findings_);
      type = fields.text("type");
      if (!fields.pairs("resourceweights").empty()) {
        findings_.warn(fields.line("resourceweights"), "'resourceweights' are left out: all types weigh the same");
      }
    }
    type = to_lower(trim(type));
    partition_.packs = type == "binpacking";
    if (!partition_.packs && type != "fair" && !type.empty()) {
      findings_.error(entry.line, cat("the node sort policy is ", quote(type), "; write fair or binpacking"));
    }
  }

  Findings& findings_;
  Partition partition_;
};

std::string partition_name(const YamlEntry& partition) {
  const YamlEntry* name = partition->find("name");
  return name == nullptr || name->value->text.empty() ? "default" : to_lower(name->value->text);
}

}  // namespace

Partition read_partition(const YamlEntry& config, Findings& findings) {
  const Fields fields(config, {"partitions", "checksum"}, findings);
  const std::span<const YamlEntry> partitions = fields.list("partitions");
  if (partitions.empty()) {
    if (!findings.failed())
      findings.error(fields.line("partitions"), "there is no partition; list one in 'partitions'");
    return {};
  }
  const auto found = std::ranges::find(partitions, "default", partition_name);
  const YamlEntry& chosen = found == partitions.end() ? partitions.front() : *found;
  for (const YamlEntry& other : partitions) {
    if (&other == &chosen) continue;
    findings.warn(other.line, cat("the partition ", quote(partition_name(other)), " is left out: a server has one ",
                                  "queue tree. Import it from a file of its own"));
  }
  return PartitionReader(findings).read(chosen);
}

}  // namespace bobbin::yunikorn

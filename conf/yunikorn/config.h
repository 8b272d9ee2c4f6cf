#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

/// What a queues.yaml says, as far as it has an equivalent. Every name in here has been checked, and holds nothing
/// that XML, JSON or Hadoop's variables would read as markup.
namespace bobbin::yunikorn {

/// By Hadoop's names and in its units: memory in MB, whole vcores, and custom types.
using Amounts = std::map<std::string, int64_t>;

struct Limit {
  int line = 0;
  std::vector<std::string> users;
  std::vector<std::string> groups;
  Amounts resources;
  /// 0 is no limit.
  int32_t applications = 0;
};

/// What both a queue and a child template can set.
struct Terms {
  Amounts guaranteed;
  Amounts maximum;
  int32_t applications = 0;
  std::optional<bool> fair;
  int32_t priority = 0;
  bool preemption_disabled = false;
};

struct Queue {
  int line = 0;
  /// In lower case.
  std::string name;
  bool parent = false;
  /// As Hadoop writes them; empty for nobody.
  std::string submit_acl;
  std::string admin_acl;
  Terms terms;
  std::optional<Terms> child_template;
  std::vector<Limit> limits;
  std::vector<Queue> children;
};

/// A placement rule with its parent rules.
struct Rule {
  /// One name in the path below the root, or %user or %specified.
  struct Step {
    std::string name;
    bool create = false;
  };

  int line = 0;
  std::vector<Step> path;
  /// Whom it is for. Everyone, if both are empty.
  std::vector<std::string> users;
  std::vector<std::string> groups;
};

struct Partition {
  Queue root;
  std::vector<Rule> rules;
  bool packs = false;
  std::optional<bool> preemption;
  /// Besides memory and vcores.
  std::vector<std::string> custom_types;
};

}  // namespace bobbin::yunikorn

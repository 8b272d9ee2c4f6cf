#pragma once

#include <string>
#include <string_view>

#include "scheduler/model/keys.h"
#include "scheduler/model/names.h"
#include "scheduler/model/resource.h"
#include "scheduler/model/slots.h"

namespace bobbin {

/// The nodes that carry one label.
struct Partition {
  /// False for a label that only the queue configuration names, or that was removed.
  bool exists = false;
  /// Whether requests without this label are kept off its nodes.
  bool exclusive = true;
  /// The sum of its schedulable nodes.
  Resource total;
  int nodes = 0;
};

/// Every label that was ever named. The default partition has the empty name.
class Partitions {
 public:
  Partitions() { edit(intern("")).exists = true; }

  PartitionKey intern(std::string_view label) { return names_.intern(label); }
  /// The empty key for a label that was never named.
  PartitionKey find(std::string_view label) const { return names_.find(label); }
  const std::string& name(PartitionKey key) const { return names_[key]; }
  /// Keys run from 0 to below this.
  uint32_t size() const { return names_.size(); }

  const Partition& operator[](PartitionKey key) const { return partitions_[key]; }
  Partition& edit(PartitionKey key) { return partitions_.edit(key); }

  /// The sum over all partitions.
  Resource cluster_total;

 private:
  Names<PartitionKey> names_;
  KeyedVector<PartitionKey, Partition> partitions_;
};

}  // namespace bobbin

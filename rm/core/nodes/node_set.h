#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "rm/core/handles.h"
#include "scheduler/model/prefetch.h"

namespace bobbin::core {

/// One bit for each node, because a large application comes to know most of a cluster.
class NodeSet {
 public:
  /// Whether it is new.
  bool insert(NodeHandle node) {
    if (word(node) >= words_.size()) words_.resize(word(node) + 1);
    const bool absent = (words_[word(node)] & bit(node)) == 0;
    words_[word(node)] |= bit(node);
    return absent;
  }
  void prefetch(NodeHandle node) const {
    if (word(node) < words_.size()) prefetch_line(&words_[word(node)]);
  }
  void erase(NodeHandle node) {
    if (word(node) < words_.size()) words_[word(node)] &= ~bit(node);
  }

  std::vector<NodeHandle> members() const {
    std::vector<NodeHandle> members;
    for (std::size_t index = 0; index < words_.size(); ++index) {
      for (uint64_t rest = words_[index]; rest != 0; rest &= rest - 1) {
        members.push_back({static_cast<uint32_t>((index * kWordBits) + std::countr_zero(rest))});
      }
    }
    return members;
  }

 private:
  static constexpr std::size_t kWordBits = 64;
  static std::size_t word(NodeHandle node) { return node.index / kWordBits; }
  static uint64_t bit(NodeHandle node) { return uint64_t{1} << (node.index % kWordBits); }

  std::vector<uint64_t> words_;
};

}  // namespace bobbin::core

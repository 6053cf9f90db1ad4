#pragma once

#include <atomic>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <cstdint>

#include "sim/launch.h"

// A grid has too many threads for vector clocks that are arrays: each handover of a lock would copy an entry for every
// thread that ever held it. Yet hardly any entry is ever looked at. So these clocks are lazy. A join only makes a node
// that points to both sides, and the clocks of a launch together are its happens-before graph.
//
// The invariant: a clock's time for a key is the greatest among the entries that can be reached from its root.

namespace warpsim::sim {

/// What a vector clock knows of one key of clock_keys.h: all up to that time.
struct ClockEntry {
  std::uint64_t key = 0, time = 0;
  Address address = 0;  ///< For the keys that speak of one.
};

/// Numbers the entries of a launch in the order in which they were made.
using Birth = std::uint32_t;

/// An immutable vector clock. Copying and joining take constant time; ClockSearch reads it.
class VectorClock {
 public:
  static constexpr Birth last_birth = (Birth{1} << 31) - 1;

  struct Node {
    mutable std::atomic<std::uint32_t> holders = 0;
    Birth youngest : 31;  ///< No entry at or below this node is younger.
    Birth has_entry : 1;  ///< Then it is an EntryNode.
    boost::intrusive_ptr<Node> newer, older;

    friend void intrusive_ptr_add_ref(const Node* node) { node->holders.fetch_add(1, std::memory_order_relaxed); }
    friend void intrusive_ptr_release(Node* node) {
      if (node->holders.fetch_sub(1, std::memory_order_acq_rel) == 1) destroy(node);
    }
  };
  struct EntryNode : Node {
    ClockEntry entry;
  };

  VectorClock() = default;
  /// One entry, and all that two other clocks know.
  VectorClock(const ClockEntry& entry, Birth birth, const VectorClock& newer = {}, const VectorClock& older = {});

  bool empty() const { return root_ == nullptr; }
  bool is_same_as(const VectorClock& other) const { return root_ == other.root_; }
  const Node* root() const { return root_.get(); }

  VectorClock& operator|=(const VectorClock& news) {
    if (!news.empty() && !is_same_as(news)) join(news);
    return *this;
  }

  /// Frees a node that nothing holds.
  static void destroy(Node* node);

 private:
  void join(const VectorClock& news);

  boost::intrusive_ptr<Node> root_;
};

inline VectorClock operator|(VectorClock a, const VectorClock& b) { return std::move(a |= b); }

}  // namespace warpsim::sim

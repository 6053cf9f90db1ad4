#include "sim/check/race/vector_clock.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>

namespace warpsim::sim {
namespace {

Birth youngest_of(const VectorClock& clock) { return clock.empty() ? 0 : clock.root()->youngest; }

bool has_child(const VectorClock& parent, const VectorClock& child) {
  return parent.root()->newer == child.root() || parent.root()->older == child.root();
}

}  // namespace

VectorClock::VectorClock(const ClockEntry& entry, Birth birth, const VectorClock& newer, const VectorClock& older)
    : root_(new EntryNode{{0, std::max({birth, youngest_of(newer), youngest_of(older)}), 1, newer.root_, older.root_},
                          entry}) {}

void VectorClock::join(const VectorClock& news) {
  // A thread that spins on a flag acquires the same clock again and again.
  if (empty() || has_child(news, *this)) {
    root_ = news.root_;
  } else if (!has_child(*this, news)) {
    const Birth youngest = std::max(youngest_of(*this), youngest_of(news));
    root_ = new Node{0, youngest, 0, news.root_, std::move(root_)};
  }
}

// Without recursion, since a chain may have millions of nodes.
void VectorClock::destroy(Node* node) {
  boost::container::small_vector<Node*, 16> dead{node};
  while (!dead.empty()) {
    Node* const next = dead.back();
    dead.pop_back();
    for (Node* child : {next->older.detach(), next->newer.detach()}) {
      if (child != nullptr && child->holders.fetch_sub(1, std::memory_order_acq_rel) == 1) dead.push_back(child);
    }
    if (next->has_entry != 0) {
      delete static_cast<EntryNode*>(next);
    } else {
      delete next;
    }
  }
}

}  // namespace warpsim::sim

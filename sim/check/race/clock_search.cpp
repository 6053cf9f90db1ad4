#include "sim/check/race/clock_search.h"

#include <utility>

namespace warpsim::sim {
namespace {

/// Within this many nodes, a search keeps no books.
constexpr std::size_t nearby = 20;

bool take_covered(ClockQuery& query, const ClockEntry& entry) {
  if (entry.time < query.time) return false;
  for (const ClockQuery::Keys& keys : query.keys) {
    if (entry.key - keys.first >= keys.count || entry.address != keys.address) continue;
    const LaneMask covered = query.lanes & (keys.by_lane ? LaneMask{1} << (entry.key - keys.first) : ~LaneMask{0});
    query.lanes &= ~covered;
    return covered != 0;
  }
  return false;
}

}  // namespace

void ClockSearch::run(std::span<VectorClock* const> clocks, ClockQuery& query) {
  queue_.clear();
  for (VectorClock* clock : clocks) {
    if (!clock->empty()) queue_.push_back({clock->root(), clock});
  }
  Birth earliest = 0;
  for (std::size_t next = 0; next < queue_.size() && query.lanes != 0; ++next) {
    if (next == nearby) {
      const std::optional<Birth> birth = births_.earliest(query.block, query.time);
      if (!birth) return;
      earliest = *birth;
      ++search_;
      seen_count_ = 0;
    }
    const auto [node, from] = queue_[next];
    if (node->youngest < earliest || (next >= nearby && !is_new(node))) continue;
    if (node->has_entry != 0) {
      const ClockEntry& entry = static_cast<const VectorClock::EntryNode*>(node)->entry;
      if (take_covered(query, entry)) {
        query.last_found = entry;
        if (next >= nearby) *from = VectorClock(entry, node->youngest, *from);
      }
    }
    for (const VectorClock::Node* child : {node->newer.get(), node->older.get()}) {
      if (child != nullptr) queue_.push_back({child, from});
    }
  }
}

bool ClockSearch::is_new(const VectorClock::Node* node) {
  // There is only one way to such a node.
  if (node->holders.load(std::memory_order_relaxed) == 1) return true;
  if (2 * seen_count_ >= seen_.size()) {
    seen_count_ = 0;
    for (const Seen& seen : std::exchange(seen_, std::vector<Seen>(std::max<std::size_t>(2 * seen_.size(), 64)))) {
      if (seen.search == search_) is_new(seen.node);
    }
  }
  constexpr std::uint64_t odd = 0x9e37'79b9'7f4a'7c15;
  for (std::size_t place = reinterpret_cast<std::uintptr_t>(node) * odd >> 32;; ++place) {
    Seen& slot = seen_[place & (seen_.size() - 1)];
    if (slot.search == search_ && slot.node == node) return false;
    if (slot.search == search_) continue;
    slot = {node, search_};
    ++seen_count_;
    return true;
  }
}

}  // namespace warpsim::sim

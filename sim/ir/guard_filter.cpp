#include "sim/ir/guard_filter.h"

#include <cstring>

#include "sim/base/vector8.h"
#include "sim/base/vector_target.h"

namespace warpsim::sim {
namespace {

/// Takes eight chunks at a time: a predicate's slot is a whole number of cache lines.
FilterResult filter_by_guard(const ThreadSet& threads, Slot predicate, ChunkMask flip, std::byte* registers,
                             ThreadSet& kept) {
  const U32x8 present = U32x8{} + threads.occupied;
  const auto* holds = predicate.in<const U32x8>(registers, 0);
  std::uint32_t occupied = 0, whole = 0;
  FilterResult result;
  for (unsigned group = 0, groups = (std::bit_width(threads.occupied) + 7) / 8; group < groups; ++group) {
    const unsigned first = 8 * group;
    U32x8 before;
    std::memcpy(&before, &threads.masks[first], sizeof before);
    keep_lanes(before, present, group);
    const U32x8 after = before & ((predicate.step != 0 ? holds[group] : U32x8{} + holds[0][0]) ^ flip);
    std::memcpy(&kept.masks[first], &after, sizeof after);

    const std::uint32_t flags = bits_in_any((reinterpret_cast<U32x8>(after != 0) & lane_flags) |
                                            (reinterpret_cast<U32x8>(after == whole_chunk) & lane_flags << 8) |
                                            (reinterpret_cast<U32x8>(after != before) & lane_flags << 16));
    occupied |= (flags & 0xff) << first;
    whole |= (flags >> 8 & 0xff) << first;
    result.thinned |= flags >> 16 << first;
    const auto* pairs = reinterpret_cast<const std::uint64_t*>(&kept.masks[first]);
    for (unsigned pair = 0; pair < 4; ++pair) result.lanes += std::popcount(pairs[pair]);
  }
  kept.occupied = occupied;
  kept.whole = whole;
  return result;
}

}  // namespace

GuardFilter guard_filter() { return vector_code<filter_by_guard>(); }

}  // namespace warpsim::sim

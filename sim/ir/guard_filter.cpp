#include "sim/ir/guard_filter.h"

#include <cstring>

#include "sim/base/vector8.h"
#include "sim/base/vector_target.h"

namespace warpsim::sim {
namespace {

/// Takes eight chunks at a time: a predicate's slot is a whole number of cache lines.
Sifting sift(const ThreadSet& threads, Slot predicate, ChunkMask flip, std::byte* registers, ThreadSet& kept) {
  const Eight present = Eight{} + threads.occupied;
  const auto* holds = predicate.in<const Eight>(registers, 0);
  std::uint32_t occupied = 0, whole = 0;
  Sifting result;
  for (unsigned group = 0, groups = (std::bit_width(threads.occupied) + 7) / 8; group < groups; ++group) {
    const unsigned first = 8 * group;
    Eight before;
    std::memcpy(&before, &threads.masks[first], sizeof before);
    keep_lanes(before, present, group);
    const Eight after = before & ((predicate.step != 0 ? holds[group] : Eight{} + holds[0][0]) ^ flip);
    std::memcpy(&kept.masks[first], &after, sizeof after);

    const std::uint32_t flags = bits_in_any((reinterpret_cast<Eight>(after != 0) & eight_bits) |
                                            (reinterpret_cast<Eight>(after == whole_chunk) & eight_bits << 8) |
                                            (reinterpret_cast<Eight>(after != before) & eight_bits << 16));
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

Sieve guard_sieve() { return vector_code<sift>(); }

}  // namespace warpsim::sim

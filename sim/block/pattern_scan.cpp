#include "sim/block/pattern_scan.h"

#include <limits>

#include "sim/base/vector8.h"
#include "sim/base/vector_target.h"
#include "sim/ir/chunk.h"

namespace warpsim::sim {
namespace {

constexpr unsigned groups = chunk_lanes / 8;
constexpr std::int32_t farthest = std::numeric_limits<std::int32_t>::max();

template <class Word>
Word word_of(Strided<const std::byte> words, unsigned thread) {
  return reinterpret_cast<const Word*>(words[thread / chunk_lanes])[thread % chunk_lanes];
}

/// Addresses that are 32-bit indices, extended and shifted.
class Indices {
 public:
  /// `leader` lies at `distance`.
  Indices(const Step& step, const std::byte* registers, unsigned leader, std::int32_t distance)
      : words(source_at(step.in[0], registers)),
        shift(step.access.index_shift),
        origin_(word_of<std::uint32_t>(words, leader) - (distance >> shift)),
        rank_(step.access.signed_index ? origin_ ^ 0x8000'0000 : origin_) {}

  /// The distances of eight lanes, before the shift.
  void measure(const std::byte* chunk, unsigned group, U32x8& steps) const {
    steps = reinterpret_cast<const U32x8*>(chunk)[group] - origin_;
  }
  /// Not zero in the lanes that are elsewhere than at `distances`.
  void compare(const std::byte* chunk, unsigned group, const S32x8& distances, U32x8& flaws) const {
    measure(chunk, group, flaws);
    flaws ^= reinterpret_cast<U32x8>(distances >> shift);
  }
  bool lies_at(unsigned thread, std::int32_t distance) const {
    return word_of<std::uint32_t>(words, thread) - origin_ == static_cast<std::uint32_t>(distance >> shift);
  }
  /// Whether the indices go from `lowest` to `highest` steps without wrapping around.
  bool reaches(std::int64_t lowest, std::int64_t highest) const {
    return rank_ + lowest >= 0 && rank_ + highest <= std::numeric_limits<std::uint32_t>::max();
  }

  const Strided<const std::byte> words;
  const unsigned shift;

 private:
  std::uint32_t origin_;
  std::int64_t rank_;
};

/// The same for addresses of 64 bits.
class Pointers {
 public:
  Pointers(const Step& step, const std::byte* registers, unsigned leader, std::int32_t distance)
      : words(source_at(step.in[0], registers)), origin_(word_of<std::uint64_t>(words, leader) - distance) {}

  /// A distance that does not fit becomes the lowest, which `reaches` refuses.
  void measure(const std::byte* chunk, unsigned group, U32x8& steps) const {
    U32x8 lower, upper;
    split(chunk, group, lower, upper);
    steps = reinterpret_cast<S32x8>(upper) == reinterpret_cast<S32x8>(lower) >> 31 ? lower : U32x8{} + 0x8000'0000;
  }
  void compare(const std::byte* chunk, unsigned group, const S32x8& distances, U32x8& flaws) const {
    U32x8 lower, upper;
    split(chunk, group, lower, upper);
    flaws = (lower ^ reinterpret_cast<U32x8>(distances)) | (upper ^ reinterpret_cast<U32x8>(distances >> 31));
  }
  bool lies_at(unsigned thread, std::int32_t distance) const {
    return word_of<std::uint64_t>(words, thread) == origin_ + distance;
  }
  static bool reaches(std::int64_t lowest, std::int64_t /*highest*/) { return lowest >= -farthest; }

  const Strided<const std::byte> words;
  static constexpr unsigned shift = 0;

 private:
  void split(const std::byte* chunk, unsigned group, U32x8& lower, U32x8& upper) const {
    using Four = std::uint64_t __attribute__((vector_size(32)));
    const Four* addresses = reinterpret_cast<const Four*>(chunk) + 2 * std::size_t{group};
    const auto a = reinterpret_cast<U32x8>(addresses[0] - origin_), b = reinterpret_cast<U32x8>(addresses[1] - origin_);
    lower = __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14);
    upper = __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15);
  }

  std::uint64_t origin_;
};

/// What a scan has seen of the distances so far.
struct Extent {
  S32x8 lowest{}, highest{};
  U32x8 all_bits{}, off_point{}, off_line{};

  /// Turns steps into distances.
  void take(U32x8& steps, unsigned shift) {
    keep_lesser(lowest, reinterpret_cast<S32x8>(steps));
    keep_greater(highest, reinterpret_cast<S32x8>(steps));
    all_bits |= steps <<= shift;
  }
  void take_shape(const U32x8& lower, const U32x8& upper, std::uint32_t bytes) {
    const U32x8 leader = __builtin_shufflevector(lower, lower, 0, 0, 0, 0, 0, 0, 0, 0), ramp = lane_numbers * bytes;
    off_point |= (lower - leader) | (upper - leader);
    off_line |= ((lower - leader) ^ ramp) | ((upper - leader) ^ (ramp + 8 * bytes));
  }
};

template <class Addresses>
void scan(AddressPattern& pattern, const Step& step, const ThreadSet& threads, const std::byte* registers) {
  const Addresses addresses(step, registers, threads.first(), 0);
  const std::uint32_t bytes = step.access.bytes();
  const Strided<U32x8> distances{reinterpret_cast<U32x8*>(pattern.distances), groups};
  Extent extent;
  const auto scan_whole = [&](U32x8* out, const std::byte* chunk) {
    for (unsigned group = 0; group < groups; group += 2) {
      U32x8 lower, upper;
      addresses.measure(chunk, group, lower);
      addresses.measure(chunk, group + 1, upper);
      extent.take(lower, addresses.shift);
      extent.take(upper, addresses.shift);
      extent.take_shape(out[group] = lower, out[group + 1] = upper, bytes);
    }
  };
  const auto scan_partial = [&](const ChunkMask* mask, U32x8* out, const std::byte* chunk) {
    const U32x8 lanes = U32x8{} + *mask;
    for (unsigned group = 0; group < groups; ++group) {
      U32x8 steps;
      addresses.measure(chunk, group, steps);
      keep_lanes(steps, lanes, group);
      extent.take(steps, addresses.shift);
      out[group] = steps;
    }
  };
  walk_chunks(threads.whole, scan_whole, distances, addresses.words);
  walk_chunks(threads.occupied & ~threads.whole, scan_partial, masks_of(threads), distances, addresses.words);

  constexpr unsigned misaligned = 1, not_consecutive = 2, not_same = 4;
  const unsigned flaws = bits_in_any((reinterpret_cast<U32x8>((extent.all_bits & (bytes - 1)) != 0) & misaligned) |
                                     (reinterpret_cast<U32x8>(extent.off_line != 0) & not_consecutive) |
                                     (reinterpret_cast<U32x8>(extent.off_point != 0) & not_same));
  const std::int64_t lowest = fold(extent.lowest, keep_lesser), highest = fold(extent.highest, keep_greater);
  const std::int64_t range = (highest - lowest) << addresses.shift;
  pattern.lowest = lowest << addresses.shift;
  pattern.span = range + bytes;
  pattern.leader = threads.first();
  pattern.shape = (flaws & not_consecutive) == 0 ? Shape::consecutive
                  : (flaws & not_same) == 0      ? Shape::same
                                                 : Shape::scattered;
  pattern.bytes = bytes;
  pattern.index_shift = addresses.shift;
  pattern.is_regular = (flaws & misaligned) == 0 && range <= farthest && addresses.reaches(lowest, highest);
  pattern.threads = threads;
  ++pattern.scans;
}

/// Only if a new scan would find the same shape: what a checker records must not depend on which block ran before.
bool may_serve(const AddressPattern& pattern, const AccessForm& form, const ThreadSet& threads) {
  return pattern.is_regular && pattern.bytes == form.bytes() && pattern.index_shift == form.index_shift &&
         pattern.threads.includes(threads) &&
         (pattern.shape != Shape::scattered || threads.whole == 0 || threads.whole == pattern.threads.whole);
}

template <class Addresses>
bool still_holds(const AddressPattern& pattern, const Step& step, const ThreadSet& threads,
                 const std::byte* registers) {
  const unsigned leader = threads.first(), last = threads.last();
  const Addresses addresses(step, registers, leader, pattern.distances[leader]);
  const auto highest = static_cast<std::int64_t>(pattern.lowest + pattern.span - pattern.bytes);
  if (!addresses.lies_at(last, pattern.distances[last]) ||
      !addresses.reaches(pattern.lowest >> addresses.shift, highest >> addresses.shift))
    return false;

  U32x8 all_flaws{};
  const auto compare = [&](ChunkMask mask, const S32x8* distances, const std::byte* chunk) {
    for (unsigned group = 0; group < groups; ++group) {
      U32x8 flaws;
      addresses.compare(chunk, group, distances[group], flaws);
      if (mask != whole_chunk) keep_lanes(flaws, U32x8{} + mask, group);
      all_flaws |= flaws;
    }
  };
  compute_chunks(threads, threads.occupied, true, compare,
                 Strided<const S32x8>{reinterpret_cast<const S32x8*>(pattern.distances), groups}, addresses.words);
  return bits_in_any(all_flaws) == 0;
}

void make(AddressPattern& pattern, const Step& step, const ThreadSet& threads, const std::byte* registers) {
  if (step.access.wide_address) return scan<Pointers>(pattern, step, threads, registers);
  scan<Indices>(pattern, step, threads, registers);
}

template <class Addresses>
void update_from(AddressPattern& pattern, const Step& step, const ThreadSet& threads, const std::byte* registers) {
  if (may_serve(pattern, step.access, threads) && still_holds<Addresses>(pattern, step, threads, registers)) {
    pattern.leader = threads.first();
  } else {
    scan<Addresses>(pattern, step, threads, registers);
  }
}

void update(AddressPattern& pattern, const Step& step, const ThreadSet& threads, const std::byte* registers) {
  if (step.access.wide_address) return update_from<Pointers>(pattern, step, threads, registers);
  update_from<Indices>(pattern, step, threads, registers);
}

}  // namespace

PatternScans pattern_scans() { return {vector_code<make>(), vector_code<update>()}; }

}  // namespace warpsim::sim

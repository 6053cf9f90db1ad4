#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <limits>

#include "sim/exec/handler.h"

namespace warpsim::sim {

/// What holds in each half of every whole chunk.
enum class Shape : std::uint8_t { scattered, consecutive, same };

/// The addresses of some threads, as distances from one of them. It serves every access whose addresses differ from
/// those by a constant, each of which then needs one bounds check and no work per lane.
struct AddressPattern {
  std::int32_t* distances = nullptr;  ///< By thread, aligned; 0 for the idle lanes of occupied chunks.
  std::int64_t lowest = 0, highest = 0;
  unsigned leader = 0;
  Shape shape = Shape::scattered;
  bool is_regular = false;  ///< All distances fit 32 bits and keep the alignment.
  bool is_made = false;
};

/// Makes a pattern, eight lanes at a time.
class PatternScan {
 public:
  PatternScan(AddressPattern& pattern, const ThreadSet& threads, unsigned bytes)
      : pattern_(pattern), threads_(threads), bytes_(bytes) {
    pattern.leader = threads.first();
    pattern.is_made = true;
  }

  /// The addresses are 32-bit indices that are extended and shifted.
  void from_indices(Slot slot, std::byte* registers, bool is_signed, unsigned shift) {
    const auto first = slot.in<std::uint32_t>(registers, pattern_.leader / chunk_lanes)[pattern_.leader % chunk_lanes];
    scan(slot, registers, shift, [&](const std::byte* words, unsigned group, Eight& steps) {
      steps = reinterpret_cast<const Eight*>(words)[group] - first;
    });
    const std::int64_t rank = is_signed ? first ^ 0x8000'0000 : first;
    pattern_.is_regular &=
        rank + pattern_.lowest >= 0 && rank + pattern_.highest <= std::numeric_limits<std::uint32_t>::max();
    pattern_.lowest *= std::int64_t{1} << shift;
    pattern_.highest *= std::int64_t{1} << shift;
    pattern_.is_regular &= pattern_.highest - pattern_.lowest <= std::numeric_limits<std::int32_t>::max();
  }

  void from_addresses(Slot slot, std::byte* registers) {
    using Four = std::uint64_t __attribute__((vector_size(32)));
    const auto first = slot.in<std::uint64_t>(registers, pattern_.leader / chunk_lanes)[pattern_.leader % chunk_lanes];
    scan(slot, registers, 0, [&](const std::byte* words, unsigned group, Eight& steps) {
      const Four* addresses = reinterpret_cast<const Four*>(words) + 2 * group;
      const auto a = reinterpret_cast<Eight>(addresses[0] - first), b = reinterpret_cast<Eight>(addresses[1] - first);
      const Eight lower = __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14);
      const Eight upper = __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15);
      // One that does not fit becomes the lowest distance, which is never regular.
      const auto fits =
          reinterpret_cast<Eight>(reinterpret_cast<SignedEight>(upper) == reinterpret_cast<SignedEight>(lower) >> 31);
      steps = fits != 0 ? lower : Eight{} + 0x8000'0000;
    });
    pattern_.is_regular &= pattern_.lowest != std::numeric_limits<std::int32_t>::min();
  }

 private:
  using Eight = std::uint32_t __attribute__((vector_size(32)));
  using SignedEight = std::int32_t __attribute__((vector_size(32)));

  template <class Vector, class Combine>
  static auto fold(const Vector& lanes, Combine&& combine) {
    Vector all = lanes;
    combine(all, __builtin_shufflevector(all, all, 4, 5, 6, 7, 0, 1, 2, 3));
    combine(all, __builtin_shufflevector(all, all, 2, 3, 0, 1, 6, 7, 4, 5));
    combine(all, __builtin_shufflevector(all, all, 1, 0, 3, 2, 5, 4, 7, 6));
    return all[0];
  }

  template <class Compute>
  void scan(Slot slot, std::byte* registers, unsigned shift, Compute&& compute) {
    const auto lessen = [](SignedEight& kept, const SignedEight& other) { kept = other < kept ? other : kept; };
    const auto raise = [](SignedEight& kept, const SignedEight& other) { kept = other > kept ? other : kept; };
    const Eight lanes{0, 1, 2, 3, 4, 5, 6, 7}, ramp = lanes * bytes_, upper_ramp = ramp + 8 * bytes_;
    SignedEight lowest{}, highest{};
    Eight all_bits{}, off_point{}, off_line{};
    const auto take = [&](Eight& steps, Eight& out) {
      lessen(lowest, reinterpret_cast<SignedEight>(steps));
      raise(highest, reinterpret_cast<SignedEight>(steps));
      all_bits |= steps <<= shift;
      out = steps;
    };
    std::int32_t* const distances = pattern_.distances;
    for (const unsigned chunk : threads_.chunks()) {
      const ChunkMask mask = threads_.masks[chunk];
      const std::byte* words = slot.in<std::byte>(registers, chunk);
      auto* out = reinterpret_cast<Eight*>(distances + chunk * chunk_lanes);
      Eight lower, upper;
      if (mask == whole_chunk) [[likely]] {
        for (unsigned group = 0; group < 4; group += 2) {
          compute(words, group, lower);
          compute(words, group + 1, upper);
          take(lower, out[group]);
          take(upper, out[group + 1]);
          const Eight leader = __builtin_shufflevector(lower, lower, 0, 0, 0, 0, 0, 0, 0, 0);
          lower -= leader;
          upper -= leader;
          off_point |= lower | upper;
          off_line |= (lower ^ ramp) | (upper ^ upper_ramp);
        }
      } else {
        for (unsigned group = 0; group < 4; ++group) {
          compute(words, group, lower);
          lower &= reinterpret_cast<Eight>(
              reinterpret_cast<SignedEight>((Eight{} + mask) << (31 - 8 * group - lanes)) >> 31);
          take(lower, out[group]);
        }
      }
    }
    constexpr unsigned misaligned = 1, not_consecutive = 2, not_same = 4;
    const Eight flaws = (reinterpret_cast<Eight>((all_bits & (bytes_ - 1)) != 0) & misaligned) |
                        (reinterpret_cast<Eight>(off_line != 0) & not_consecutive) |
                        (reinterpret_cast<Eight>(off_point != 0) & not_same);
    const unsigned found = fold(flaws, [](Eight& kept, const Eight& other) { kept |= other; });
    pattern_.lowest = fold(lowest, lessen);
    pattern_.highest = fold(highest, raise);
    pattern_.is_regular = (found & misaligned) == 0;
    pattern_.shape = (found & not_consecutive) == 0 ? Shape::consecutive
                     : (found & not_same) == 0      ? Shape::same
                                                    : Shape::scattered;
  }

  AddressPattern& pattern_;
  const ThreadSet& threads_;
  std::uint32_t bytes_;
};

}  // namespace warpsim::sim

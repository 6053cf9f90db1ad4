#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <type_traits>

#include "sim/ir/handler.h"

namespace warpsim::sim {

/// The register word that holds a T.
template <class T>
using WordFor = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

template <class T>
T from_word(WordFor<T> word) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(word);
  } else {
    return static_cast<T>(word);
  }
}

template <class T>
WordFor<T> to_word(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<WordFor<T>>(value);
  } else {
    return static_cast<WordFor<T>>(value);  // NOLINT(bugprone-signed-char-misuse): extension is the point.
  }
}

/// Lane n's bit. A table vectorises on every target, which a shift by the lane does not.
inline constexpr auto lane_bits = [] {
  std::array<ChunkMask, chunk_lanes> bits{};
  for (unsigned lane = 0; lane < chunk_lanes; ++lane) bits[lane] = ChunkMask{1} << lane;
  return bits;
}();

/// All ones if the mask holds the lane.
template <class Word = std::uint32_t>
Word lane_fill(ChunkMask mask, unsigned lane) {
  return -static_cast<Word>((mask & lane_bits[lane]) != 0);
}

/// The lanes for which `test(lane)` holds.
template <class Test>
ChunkMask lanes_where(Test&& test) {
  ChunkMask lanes = 0;
#pragma GCC unroll 4
  for (unsigned lane = 0; lane < chunk_lanes; ++lane) lanes |= lane_bits[lane] & -ChunkMask{test(lane)};
  return lanes;
}

/// Writes `value(lane)` to the lanes in `mask`. `value` may read `words`, but only at its own lane.
template <class Word, class Value>
void write_lanes(Word* words, ChunkMask mask, Value&& value) {
  if (mask == whole_chunk) {
#pragma GCC ivdep
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < chunk_lanes; ++lane) words[lane] = value(lane);
  } else {
#pragma GCC ivdep
#pragma GCC unroll 4
    for (unsigned lane = 0; lane < chunk_lanes; ++lane) {
      const Word fresh = value(lane), old = words[lane];
      words[lane] = old ^ ((old ^ fresh) & lane_fill<Word>(mask, lane));
    }
  }
}

/// For scalar work that is too short to pay for a loop.
template <class Visit>
void for_each_lane(ChunkMask mask, Visit&& visit) {
  if (mask == whole_chunk) {
#pragma GCC unroll 32
    for (std::size_t lane = 0; lane < chunk_lanes; ++lane) visit(lane);
  } else {
    for (const std::uint64_t lane : SetBits{std::uint64_t{mask}}) visit(lane);
  }
}

/// An array whose chunks lie `stride` elements apart.
template <class Element>
struct Strided {
  Element* start;
  std::size_t stride;

  Element* operator[](std::size_t chunk) const { return start + chunk * stride; }
};

inline Strided<const ChunkMask> masks_of(const ThreadSet& threads) { return {threads.masks.data(), 1}; }
inline Strided<const std::byte> source_at(Slot slot, const std::byte* registers) {
  return {registers + slot.offset, slot.step};
}

/// A result of type T. One that all threads share is computed for chunk 0 alone, so the stride is a constant.
template <class T>
auto result_at(Slot slot, std::byte* registers) {
  return Strided<WordFor<T>>{slot.in<WordFor<T>>(registers, 0), std::is_same_v<T, bool> ? 1 : chunk_lanes};
}

/// Calls `visit(pointers...)` for each of some chunks. A pointer is a chunk of its array.
template <class Visit, class... Elements>
void walk_chunks(std::uint32_t chunks, Visit&& visit, Strided<Elements>... arrays) {
  // Neighbouring chunks are taken as a run, whose loop only steps the pointers.
  for (std::uint64_t rest = chunks; rest != 0;) {
    const std::uint64_t carried = rest + (rest & -rest);
    const std::size_t first = std::countr_zero(rest);
    unsigned count = std::countr_zero(carried) - first;
    rest &= carried;
    [&](Elements*... at) {
      do {
        visit(at...);
        ((at += arrays.stride), ...);
      } while (--count != 0);
    }(arrays[first]...);
  }
}

/// Calls `compute(mask, result, sources...)` for each of `chunks`, which are some of `threads`. Where no lane's old
/// result must be kept, the mask is the constant `whole_chunk`.
template <class Compute, class Word, class... Sources>
void compute_chunks(const ThreadSet& threads, std::uint32_t chunks, bool keep_idle_lanes, Compute&& compute,
                    Strided<Word> results, Strided<Sources>... sources) {
  const std::uint32_t unmasked = keep_idle_lanes ? chunks & threads.whole : chunks, masked = chunks & ~unmasked;
  walk_chunks(
      unmasked, [&](auto*... at) { compute(whole_chunk, at...); }, results, sources...);
  walk_chunks(
      masked,
      [&](const ChunkMask* mask, auto*... at) {
        if (*mask == whole_chunk) __builtin_unreachable();
        compute(*mask, at...);
      },
      masks_of(threads), results, sources...);
}

inline void write_predicate(ChunkMask& predicate, ChunkMask mask, ChunkMask value) {
  predicate = (predicate & ~mask) | (value & mask);
}

/// One chunk of a source operand, read as T. A bool is a predicate.
template <class T>
class ChunkReader {
 public:
  ChunkReader(Slot slot, std::byte* registers, unsigned chunk) : words_(slot.in<WordFor<T>>(registers, chunk)) {}
  explicit ChunkReader(const std::byte* chunk) : words_(reinterpret_cast<const WordFor<T>*>(chunk)) {}
  T operator[](std::size_t lane) const { return from_word<T>(words_[lane]); }

 private:
  const WordFor<T>* words_;
};

template <>
class ChunkReader<bool> {
 public:
  ChunkReader(Slot slot, std::byte* registers, unsigned chunk) : lanes_(*slot.in<ChunkMask>(registers, chunk)) {}
  explicit ChunkReader(const std::byte* chunk) : lanes_(*reinterpret_cast<const ChunkMask*>(chunk)) {}
  bool operator[](unsigned lane) const { return (lanes_ & lane_bits[lane]) != 0; }

 private:
  ChunkMask lanes_;
};

}  // namespace warpsim::sim

#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <type_traits>

#include "sim/exec/handler.h"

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

/// Calls `visit(mask, bytes...)` for each chunk of `threads`, with that chunk of each slot.
template <class Visit, std::same_as<Slot>... Slots>
void walk_chunks(const ThreadSet& threads, std::byte* registers, Visit&& visit, Slots... slots) {
  const unsigned first = *threads.chunks();
  const ChunkMask* mask = &threads.masks[first];
  [&](auto*... bytes) {
    for (std::uint32_t rest = threads.occupied >> first; rest != 0; rest >>= 1, ++mask, ((bytes += slots.step), ...)) {
      if ((rest & 1) != 0) [[likely]]
        visit(*mask, bytes...);
    }
  }(slots.template in<std::byte>(registers, first)...);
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

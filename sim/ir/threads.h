#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>

#include "sim/bits.h"
#include "sim/hardware.h"

namespace warpsim::sim {

/// Vector code works on chunks of 32 consecutive threads of a block, whatever the warp size.
constexpr unsigned chunk_lanes = 32, half_chunk = chunk_lanes / 2;
constexpr unsigned chunks_per_block = hardware::threads_per_block / chunk_lanes;
using ChunkMask = std::uint32_t;
constexpr ChunkMask whole_chunk = ~ChunkMask{0};

/// std::popcount is a library call in code for the baseline of x86-64.
constexpr unsigned lane_count(ChunkMask mask) {
  if (mask == whole_chunk) return chunk_lanes;
  mask -= mask >> 1 & 0x5555'5555;
  mask = (mask & 0x3333'3333) + (mask >> 2 & 0x3333'3333);
  return ((mask + (mask >> 4)) & 0x0f0f'0f0f) * 0x0101'0101 >> 24;
}

/// Some threads of a block.
struct alignas(8) ThreadSet {
  std::uint32_t occupied = 0;                     ///< Bit n: chunk n has a thread in the set.
  std::uint32_t whole = 0;                        ///< Bit n: all of its lanes are.
  std::array<ChunkMask, chunks_per_block> masks;  ///< Only those of occupied chunks are set.

  bool empty() const { return occupied == 0; }
  SetBits<std::uint32_t> chunks() const { return {occupied}; }
  ChunkMask mask(unsigned chunk) const { return (occupied >> chunk & 1) != 0 ? masks[chunk] : 0; }
  SetBits<std::uint32_t> partial_chunks() const { return {occupied & ~whole}; }
  unsigned first() const { return *chunks() * chunk_lanes + std::countr_zero(masks[*chunks()]); }

  unsigned last() const {
    const unsigned chunk = std::bit_width(occupied) - 1;
    return chunk * chunk_lanes + std::bit_width(masks[chunk]) - 1;
  }

  void clear() { occupied = whole = 0; }
  /// Sets a chunk that is not in the set yet.
  void put(unsigned chunk, ChunkMask lanes) {
    masks[chunk] = lanes;
    occupied |= std::uint32_t{lanes != 0} << chunk;
    whole |= std::uint32_t{lanes == whole_chunk} << chunk;
  }
  void add(unsigned chunk, ChunkMask lanes) { put(chunk, mask(chunk) | lanes); }
  void insert(unsigned thread) { add(thread / chunk_lanes, ChunkMask{1} << thread % chunk_lanes); }
  void remove(unsigned chunk, ChunkMask lanes) {
    const ChunkMask left = mask(chunk) & ~lanes;
    occupied &= ~(std::uint32_t{1} << chunk);
    whole &= occupied;
    put(chunk, left);
  }
  bool contains(unsigned thread) const { return (mask(thread / chunk_lanes) >> thread % chunk_lanes & 1) != 0; }
  bool includes(const ThreadSet& other) const {
    for (const unsigned chunk : SetBits{other.occupied & ~whole}) {
      if ((other.masks[chunk] & ~mask(chunk)) != 0) return false;
    }
    return true;
  }
  unsigned size() const {
    unsigned count = lane_count(whole) * chunk_lanes;
    for (const unsigned chunk : partial_chunks()) count += lane_count(masks[chunk]);
    return count;
  }

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (const unsigned chunk : chunks()) {
      for (const unsigned lane : SetBits{masks[chunk]}) visit(chunk * chunk_lanes + lane);
    }
  }
};

}  // namespace warpsim::sim

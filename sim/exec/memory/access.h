#pragma once

#include <algorithm>
#include <cstring>

#include "sim/block/block.h"

// From a memory step's address operands to checked offsets, for all the warps that run it at once.
namespace warpsim::sim {

/// Moves the data of an access.
using Transfer = void (*)(const Access& access, Block& block);

// These three are rare and long. They must stay out of the vector code of each handler, which inlines all that it can.

/// Checks lane by lane, stops the launch at the first fault, and makes one access per region.
[[gnu::noinline]] void access_lane_by_lane(const Step& step, const ThreadSet& threads, Block& block, Transfer transfer);

/// For when the step's pattern fails its check, perhaps only in threads that take no part.
[[gnu::noinline]] void access_with_new_pattern(const Step& step, const ThreadSet& threads, Block& block,
                                               Transfer transfer);

/// Checks one access of `bytes` at `at` in `space`, and stops the launch if it is faulty.
[[gnu::noinline]] Located locate_checked(const Step& step, unsigned thread, Block& block, isa::Space space, Address at,
                                         unsigned bytes);

/// Bytes that a bulk copy or a product touches.
struct ByteRange {
  isa::Space space;
  Address start;
  std::uint32_t bytes, alignment;
  Action action;
};

/// As locate_checked.
Located locate_range(const Step& step, unsigned thread, Block& block, const ByteRange& range);

inline Address address_in(const Step& step, std::byte* registers, unsigned thread) {
  const AccessForm& form = step.access;
  const unsigned chunk = thread / chunk_lanes, lane = thread % chunk_lanes;
  if (form.wide_address) return step.in[0].in<Address>(registers, chunk)[lane] + form.offset;
  const std::uint32_t index = step.in[0].in<std::uint32_t>(registers, chunk)[lane];
  const Address extended = form.signed_index ? static_cast<Address>(static_cast<std::int32_t>(index)) : index;
  return *step.in[1].in<Address>(registers, 0) + form.offset + (extended << form.index_shift);
}

inline bool permits(const Region& region, const AccessForm& form) {
  if (region.space == isa::Space::global) return !region.allocation->freed;
  return !form.writes() || region.space == isa::Space::shared || region.space == isa::Space::local;
}

template <Transfer Move>
void notify_and_move(const Access& access, Block& block) {
  block.pending_sums.before(access);
  block.consult(&Monitor::before_access, access);
  Move(access, block);
  if (access.form().strength != AccessForm::Strength::plain) block.notify(&Monitor::after_access, access);
}

/// An access mostly moves by one stride from lap to lap or from block to block. Its lines are asked for two strides
/// ahead, since a block touches too little at a time for the processor's own prefetcher.
inline void prefetch_ahead(Access& access, const AddressPattern& pattern, Block& block) {
  constexpr std::uint64_t cache_line = 64, densest = 16;
  const auto here = reinterpret_cast<std::uintptr_t>(access.region.bytes) + access.origin;
  const std::uintptr_t stride = here - std::exchange(block.memory.last_host_address(access.step.site), here);
  access.lookahead = static_cast<std::int64_t>(2 * stride);
  const std::uintptr_t ahead = here + 2 * stride;
  const auto fetch = [](std::uintptr_t at) { __builtin_prefetch(reinterpret_cast<const void*>(at)); };
  const std::uint64_t span = pattern.span;
  if (span < densest * chunk_lanes * block.program.chunks) {
    // What this lap has covered is in the cache already.
    for (std::uint64_t at = stride < span ? span - stride : 0; at < span; at += cache_line)
      fetch(ahead + pattern.lowest + at);
  } else if (access.shape == Shape::consecutive) {
    for (const unsigned chunk : access.threads.chunks()) {
      for (const unsigned lane : {0U, half_chunk}) fetch(ahead + access.offsets[chunk * chunk_lanes + lane]);
    }
  }
}

/// In local memory each thread has its own bytes.
inline void add_thread_starts(const Access& access, std::int32_t* offsets) {
  const std::uint32_t stride = access.region.thread_stride;
  for (const unsigned chunk : access.threads.chunks()) {
    const unsigned first = chunk * chunk_lanes;
    const ChunkMask mask = access.threads.masks[chunk];
    const std::int32_t* distances = access.offsets + first;
    write_lanes(offsets + first, whole_chunk,
                [&](unsigned lane) { return (distances[lane] + (first + lane) * stride) & lane_fill(mask, lane); });
  }
}

/// When all of the pattern is inside one region, one check serves every lane. Otherwise nothing is done.
template <class Move>
bool try_access(const Step& step, const ThreadSet& threads, const AddressPattern& pattern, Block& block, Move&& move) {
  const AccessForm& form = step.access;
  const Address leading = address_in(step, block.registers(), pattern.leader);
  const auto [region, offset] = block.memory.locate(form.space, leading);
  const std::uint64_t origin = offset - pattern.distances[pattern.leader];
  if (!pattern.is_regular || region == nullptr || !region->holds(origin + pattern.lowest, pattern.span) ||
      (leading & (pattern.bytes - 1)) != 0 || !permits(*region, form)) [[unlikely]] {
    return false;
  }

  Access access(step, *region, threads, origin, pattern.distances);
  access.begin = origin + pattern.lowest;
  access.end = access.begin + pattern.span;
  access.shape = pattern.shape;
  access.shaped = pattern.threads.whole;
  access.scan = pattern.scans;
  alignas(64) std::array<std::int32_t, hardware::threads_per_block> own_offsets;
  if (region->space == isa::Space::global) {
    prefetch_ahead(access, pattern, block);
  } else if (region->thread_stride != 0) {
    add_thread_starts(access, own_offsets.data());
    access.offsets = own_offsets.data();
    access.shape = Shape::scattered;
  }
  move(access, block);
  return true;
}

/// The handler of a memory step.
template <Transfer Move>
void access_memory(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block) {
  const auto& step = static_cast<const Step&>(operands);
  AddressPattern& pattern = block.memory.pattern(step.access.pattern);
  if (step.access.fit == AccessForm::Fit::unknown) {
    if (!block.context.options.shortcuts) [[unlikely]]
      return access_lane_by_lane(step, threads, block, notify_and_move<Move>);
    block.scans.update(pattern, step, threads, registers);
  } else if (pattern.threads.empty()) [[unlikely]] {
    block.scans.make(pattern, step, block.all_threads, registers);
  }
  if (!try_access(step, threads, pattern, block,
                  [](const Access& access, Block& in) { notify_and_move<Move>(access, in); })) [[unlikely]]
    access_with_new_pattern(step, threads, block, notify_and_move<Move>);
}

}  // namespace warpsim::sim

#include "sim/check/race/shared_epochs.h"

#include "sim/base/vector_target.h"

namespace warpsim::sim {

/// From the top: the time, whether it stands for several warps, or for several lanes of a warp, and a thread.
using Epoch = std::uint32_t;

struct SharedEpochs::Pass {
  const Lanes* lanes;
  Epoch *writes, *reads;
  bool has_reads;
  unsigned shift;
  Epoch now;        ///< Without a thread.
  Epoch warp_bits;  ///< In which the epochs of one warp agree.
  // By chunk: the epochs below the first are ordered before its lanes, and so are its own warp's below the second.
  std::array<Epoch, chunks_per_block> floors, warp_floors;
};

namespace {

using Pass = SharedEpochs::Pass;
using Epochs = std::array<Epoch, chunk_lanes>;

constexpr unsigned epoch_time_shift = 12;
constexpr Epoch several_lanes = 1U << 10, several_warps = 1U << 11, who_bits = (1U << epoch_time_shift) - 1;

/// One granule of each lane of a chunk.
struct Granules {
  const Pass& pass;
  unsigned chunk;
  ChunkMask mask;
  const std::int32_t* offsets;
  std::uint64_t start;
  bool are_consecutive;

  std::size_t index(unsigned lane) const { return (start + offsets[lane]) >> pass.shift; }
  Epoch own(unsigned lane) const { return pass.now + chunk * chunk_lanes + lane; }

  /// With `Enters`, each lane puts its own epoch in the place of the one that it gets, lane after lane.
  template <bool Enters>
  Epochs fetch(Epoch* __restrict table) const {
    Epochs found;
    const Epoch first = own(0);
    if (are_consecutive) {
      for (const unsigned half : {0U, half_chunk}) {
        Epoch* const epochs = table + index(half);
        for (unsigned at = 0; at < half_chunk; ++at) {
          const Epoch old = found[half + at] = epochs[at];
          if (Enters) epochs[at] = old ^ ((old ^ (first + half + at)) & lane_fill(mask, half + at));
        }
      }
      return found;
    }
    Epochs indices;
    for (unsigned lane = 0; lane < chunk_lanes; ++lane)
      indices[lane] = (static_cast<std::uint32_t>(start) + offsets[lane]) >> pass.shift;
    if (mask != whole_chunk) found = {};
    for_each_lane(mask, [&](std::size_t lane) {
      found[lane] = table[indices[lane]];
      if (Enters) table[indices[lane]] = first + lane;
    });
    return found;
  }

  /// The lanes that may not come after the epochs that they have found, or that have found one from `too_late` on.
  ChunkMask unordered(const Epochs& found, Epoch too_late = ~Epoch{0}) const {
    const Epoch first = chunk * chunk_lanes, floor = pass.floors[chunk], warp_floor = pass.warp_floors[chunk],
                warp_bits = pass.warp_bits;
    return mask & lanes_where([&](unsigned lane) {
             const Epoch epoch = found[lane], difference = epoch ^ (first + lane);
             const bool is_ordered = (epoch < floor) | ((difference & who_bits) == 0) |
                                     (((difference & warp_bits) == 0) & (epoch < warp_floor));
             return static_cast<bool>(!is_ordered | (epoch >= too_late));
           });
  }
};

/// False as soon as `visit` is.
template <class Visit>
bool all_granules(const Pass& pass, Visit&& visit) {
  const SharedEpochs::Lanes& lanes = *pass.lanes;
  const unsigned granule = 1U << pass.shift;
  const std::uint32_t consecutive = lanes.bytes == granule ? lanes.consecutive : 0;
  for (const unsigned chunk : lanes.threads.chunks()) {
    for (unsigned byte = 0; byte < lanes.bytes; byte += granule) {
      if (!visit(Granules{pass, chunk, lanes.threads.masks[chunk], lanes.offsets + chunk * chunk_lanes,
                          lanes.start + byte, (consecutive >> chunk & 1) != 0}))
        return false;
    }
  }
  return true;
}

bool test_reads(const Pass& pass) {
  return all_granules(pass, [&](const Granules& at) { return at.unordered(at.fetch<false>(pass.writes)) == 0; });
}

bool mark_writes(const Pass& pass) {
  return all_granules(pass, [&](const Granules& at) {
    return at.unordered(at.fetch<true>(pass.writes)) == 0 &&
           (!pass.has_reads || at.unordered(at.fetch<false>(pass.reads)) == 0);
  });
}

/// An epoch that a thread comes after only if it comes after both.
Epoch merged(Epoch a, Epoch b, Epoch warp_bits) {
  const Epoch breadth = ((a ^ b) & warp_bits) != 0 ? several_warps : ((a ^ b) & who_bits) != 0 ? several_lanes : 0;
  return std::max(a, b) | breadth;
}

bool mark_reads(const Pass& pass) {
  return all_granules(pass, [&](const Granules& at) {
    const Epochs found = at.fetch<true>(pass.reads);
    // Reads are entered late and in any order, so one may also find a later one.
    for (const unsigned lane : SetBits{at.unordered(found, pass.now + who_bits + 1)}) {
      Epoch& kept = pass.reads[at.index(lane)];
      kept = merged(kept, found[lane], pass.warp_bits);
    }
    return true;
  });
}

unsigned granule_shift_of(const Program& program) {
  unsigned bytes = 4;
  program.for_each_step([&](const Step& step) {
    const bool may_be_shared = step.access.space == isa::Space::shared || step.access.space == isa::Space::generic;
    if (may_be_shared && step.access.bytes() != 0) bytes = std::min(bytes, step.access.bytes());
  });
  return std::countr_zero(bytes);
}

}  // namespace

SharedEpochs::SharedEpochs(const Block& block, const HappensBefore& order)
    : block_(block),
      order_(order),
      follow_writes_(vector_code<test_reads>()),
      enter_reads_(vector_code<mark_reads>()),
      enter_writes_(vector_code<mark_writes>()),
      granule_shift_(block.memory.shared_bytes() == 0 ? 0 : granule_shift_of(block.program)),
      granules_((block.memory.shared_bytes() >> granule_shift_) + 1),
      writes_(granules_ * sizeof(Epoch), Pages::Use::sparse),
      reads_(granules_ * sizeof(Epoch), Pages::Use::sparse) {}

void SharedEpochs::restart() {
  start_ = order_.now();
  elapsed_ = latest_;
  has_reads_ = false;
  if (elapsed_ < last_time / 4) return;
  for (Pages* table : {&writes_, &reads_}) table->clear(granules_ * sizeof(Epoch));
  elapsed_ = latest_ = 0;
}

bool SharedEpochs::run(Code code, const Lanes& lanes) {
  // A late read must not replace one that only its own warp has since learnt to come after.
  const bool is_current = code != enter_reads_;
  const auto epoch_of = [&](std::uint64_t time) {
    return static_cast<Epoch>(std::max(time, start_) - start_ + elapsed_) << epoch_time_shift;
  };
  const auto just_after = [&](std::uint64_t time) { return epoch_of(time) + who_bits + 1; };
  latest_ = order_.now() - start_ + elapsed_;
  Pass pass;  // Only the floors of the occupied chunks are set.
  pass.lanes = &lanes;
  pass.writes = writes_.data<Epoch>();
  pass.reads = reads_.data<Epoch>();
  pass.has_reads = has_reads_;
  pass.shift = granule_shift_;
  pass.now = epoch_of(lanes.time);
  pass.warp_bits = several_warps | ((several_lanes - 1) & ~(block_.warp_size - 1));
  const std::uint64_t floor = order_.write_floor(isa::Space::shared);
  // A chunk of several warps does without their own floors.
  const bool has_one_warp = block_.warp_size >= chunk_lanes;
  for (const unsigned chunk : lanes.threads.chunks()) {
    const unsigned warp = block_.warp_of(chunk * chunk_lanes);
    pass.floors[chunk] = just_after(has_one_warp && is_current ? std::max(floor, order_.phase_floor(warp)) : floor);
    pass.warp_floors[chunk] = has_one_warp ? just_after(order_.warp_floor(warp)) : 0;
  }
  return code(pass);
}

}  // namespace warpsim::sim

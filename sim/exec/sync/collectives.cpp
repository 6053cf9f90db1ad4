#include "sim/exec/sync/collectives.h"

#include "sim/base/vector_target.h"
#include "sim/block/block.h"

namespace warpsim::sim {
namespace {

/// The lanes of one warp that run a step together.
struct Group {
  const Step& step;
  Block& block;
  unsigned first;
  LaneMask lanes;

  std::uint64_t source(unsigned lane) const { return block.source(step, 0, first + lane); }
  void set(unsigned position, LaneMask to, std::uint64_t bits) const {
    const ThreadSet threads = block.threads_of(block.warp_of(first), to);
    const Slot out = step.out[position];
    const Width width = block.program.values[step.results[position]].width;
    for (const unsigned chunk : threads.chunks()) {
      const ChunkMask mask = threads.masks[chunk];
      if (width == Width::bit)
        write_predicate(*out.in<ChunkMask>(block.registers(), chunk), mask, bits != 0 ? whole_chunk : 0);
      if (width == Width::word)
        write_lanes(out.in<std::uint32_t>(block.registers(), chunk), mask, [bits](unsigned) { return bits; });
      if (width == Width::double_word)
        write_lanes(out.in<std::uint64_t>(block.registers(), chunk), mask, [bits](unsigned) { return bits; });
    }
  }
  void set_all(unsigned position, std::uint64_t bits) const { set(position, lanes, bits); }
  void set_mask(LaneMask to, LaneMask mask) const {
    const bool is_wide = block.program.values[step.results[0]].width == Width::double_word;
    set(0, to & whole_chunk, mask);
    if (to > whole_chunk) set(0, to & ~LaneMask{whole_chunk}, is_wide ? mask : mask >> chunk_lanes);
  }
  /// The lanes whose source, a predicate, holds.
  LaneMask ayes() const {
    const ThreadSet threads = block.threads_of(block.warp_of(first), lanes);
    ThreadSet holding;
    for (const unsigned chunk : threads.chunks())
      holding.put(chunk, threads.masks[chunk] & *step.in[0].in<ChunkMask>(block.registers(), chunk));
    return block.lanes_of(holding, block.warp_of(first));
  }
  LaneMask where_source_is(std::uint64_t wanted) const {
    LaneMask found = 0;
    for (const unsigned lane : SetBits{lanes}) found |= LaneMask{source(lane) == wanted} << lane;
    return found;
  }
};

template <void (*Act)(const Group&)>
void in_each_warp(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  block.for_each_warp(threads, [&](unsigned warp, LaneMask lanes) {
    Act({static_cast<const Step&>(operands), block, block.first_thread(warp), lanes});
  });
}

void active_mask(const Group& group) { group.set_mask(group.lanes, group.lanes); }
void ballot(const Group& group) { group.set_mask(group.lanes, group.ayes()); }
void vote_all(const Group& group) { group.set_all(0, group.ayes() == group.lanes); }
void vote_any(const Group& group) { group.set_all(0, group.ayes() != 0); }
void vote_uniform(const Group& group) {
  const LaneMask ayes = group.ayes();
  group.set_all(0, ayes == 0 || ayes == group.lanes);
}

/// An H100 picks the lowest lane.
void elect(const Group& group) {
  group.set_all(0, std::countr_zero(group.lanes));
  group.set_all(1, 0);
  group.set(1, group.lanes & -group.lanes, 1);
}

void match_any(const Group& group) {
  for (Group rest = group; rest.lanes != 0;) {
    const LaneMask alike = rest.where_source_is(rest.source(std::countr_zero(rest.lanes)));
    group.set_mask(alike, alike);
    rest.lanes &= ~alike;
  }
}

void match_all(const Group& group) {
  const bool alike = group.where_source_is(group.source(std::countr_zero(group.lanes))) == group.lanes;
  group.set_mask(group.lanes, alike ? group.lanes : 0);
  group.set_all(1, alike);
}

template <class T, class Combine>
void reduce(const Group& group) {
  auto total = static_cast<T>(group.source(std::countr_zero(group.lanes)));
  for (const unsigned lane : SetBits{group.lanes & (group.lanes - 1)})
    total = Combine{}(total, static_cast<T>(group.source(lane)));
  group.set_all(0, to_word(total));
}

enum class Direction { up, down, butterfly, index };

/// The lane that `lane` reads, or one past the warp if that is out of range.
/// In a warp of 64 a segment has 32 lanes at most, unless bit 13 of `control` is set.
template <Direction Way>
std::uint32_t shuffle_source(std::uint32_t lane, std::uint32_t amount, std::uint32_t control, std::uint32_t warp_size) {
  const std::uint32_t wide = warp_size & 64 ? 32 : 0;
  const std::uint32_t segment = (control >> 8 & 31) | (~(control >> 8) & wide);
  const std::uint32_t clamp = (control & 31) | ((control & 31) != 0 ? wide : 0);
  amount &= 31 | (wide & ~segment);
  const std::uint32_t bound = (lane & segment) | (clamp & ~segment);
  if constexpr (Way == Direction::up) return lane >= bound + amount ? lane - amount : warp_size;
  const std::uint32_t source = Way == Direction::down        ? lane + amount
                               : Way == Direction::butterfly ? lane ^ amount
                                                             : (lane & segment) | (amount & ~segment);
  return source <= bound ? source : warp_size;
}

template <Direction Way>
void shuffle(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block) {
  using Word = std::uint32_t;
  alignas(64) std::array<Word, hardware::threads_per_block> sources, offered;
  const Word warp_size = block.warp_size;
  bool is_every_lane_here = true;
  for (const unsigned chunk : threads.chunks()) {
    const ChunkMask mask = threads.masks[chunk];
    const Word first = chunk * chunk_lanes;
    const ChunkReader<Word> values(operands.in[0], registers, chunk), amounts(operands.in[1], registers, chunk),
        controls(operands.in[2], registers, chunk);
    write_lanes(&offered[first], whole_chunk, [&](unsigned slot) { return values[slot] & lane_fill(mask, slot); });
    Word* found = &sources[first];
    const auto lane_of = [&](unsigned slot) { return (first + slot) & (warp_size - 1); };
    write_lanes(found, whole_chunk, [&](unsigned slot) {
      return shuffle_source<Way>(lane_of(slot), amounts[slot], controls[slot], warp_size);
    });
    write_predicate(*operands.out[1].in<ChunkMask>(registers, chunk), mask,
                    lanes_where([&](unsigned slot) { return found[slot] < warp_size; }));
    write_lanes(found, whole_chunk, [&](unsigned slot) {
      return first + slot + (found[slot] < warp_size ? found[slot] - lane_of(slot) : 0);
    });
    is_every_lane_here &= mask == whole_chunk;
    if (warp_size > chunk_lanes && threads.mask(chunk ^ 1) == 0) {
      std::fill_n(&offered[first ^ chunk_lanes], chunk_lanes, 0);
      is_every_lane_here = false;
    }
  }
  for (const unsigned chunk : threads.chunks()) {
    Word* results = operands.out[0].in<Word>(registers, chunk);
    const Word* from = &sources[chunk * chunk_lanes];
    for_each_lane(threads.masks[chunk], [&](std::size_t slot) { results[slot] = offered[from[slot]]; });
  }
  bool any_absent = false;
  if (!is_every_lane_here) threads.for_each([&](unsigned thread) { any_absent |= !threads.contains(sources[thread]); });
  if (any_absent || block.watch_steps)
    block.consult(&Monitor::on_shuffle, static_cast<const Step&>(operands), threads, sources.data());
}

template <class T>
Handler reduce_handler(const isa::Instruction& instruction) {
  using Word = std::uint32_t;
  if (instruction.has(Modifier::min)) return in_each_warp<reduce<T, decltype(std::ranges::min)>>;
  if (instruction.has(Modifier::max)) return in_each_warp<reduce<T, decltype(std::ranges::max)>>;
  if (instruction.has(Modifier::and_)) return in_each_warp<reduce<Word, std::bit_and<>>>;
  if (instruction.has(Modifier::or_)) return in_each_warp<reduce<Word, std::bit_or<>>>;
  return instruction.has(Modifier::xor_) ? in_each_warp<reduce<Word, std::bit_xor<>>>
                                         : in_each_warp<reduce<Word, std::plus<>>>;
}

}  // namespace

Handler shuffle_handler(const isa::Instruction& instruction) {
  if (instruction.has(Modifier::up)) return vector_code<shuffle<Direction::up>>();
  if (instruction.has(Modifier::down)) return vector_code<shuffle<Direction::down>>();
  return instruction.has(Modifier::bfly) ? vector_code<shuffle<Direction::butterfly>>()
                                         : vector_code<shuffle<Direction::index>>();
}

Handler vote_handler(const isa::Instruction& instruction) {
  if (instruction.has(Modifier::ballot)) return in_each_warp<ballot>;
  if (instruction.has(Modifier::all)) return in_each_warp<vote_all>;
  return instruction.has(Modifier::any) ? in_each_warp<vote_any> : in_each_warp<vote_uniform>;
}

Handler match_handler(const isa::Instruction& instruction) {
  return instruction.has(Modifier::any) ? in_each_warp<match_any> : in_each_warp<match_all>;
}

Handler redux_handler(const isa::Instruction& instruction) {
  return isa::is_signed(instruction.type()) ? reduce_handler<std::int32_t>(instruction)
                                            : reduce_handler<std::uint32_t>(instruction);
}

Handler active_mask_handler() { return in_each_warp<active_mask>; }
Handler elect_handler() { return in_each_warp<elect>; }

}  // namespace warpsim::sim

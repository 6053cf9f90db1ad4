#include "sim/exec/collectives.h"

#include "sim/block/block.h"
#include "sim/exec/effects.h"

namespace warpsim::sim {
namespace {

/// The lanes of one warp that run a step together.
struct Group {
  const Step& step;
  Block& block;
  unsigned first;
  LaneMask lanes;

  std::uint64_t source(unsigned lane) const { return block.source(step, 0, first + lane); }
  void set(unsigned position, unsigned lane, std::uint64_t bits) const {
    block.set_result(step, position, first + lane, bits);
  }
  void set_all(unsigned position, std::uint64_t bits) const {
    for (const unsigned lane : SetBits{lanes}) set(position, lane, bits);
  }
  void set_mask(LaneMask to, LaneMask mask) const {
    const bool is_wide = block.program.values[step.results[0]].width == Width::double_word;
    for (const unsigned lane : SetBits{to}) set(0, lane, is_wide || lane < chunk_lanes ? mask : mask >> chunk_lanes);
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
void ballot(const Group& group) { group.set_mask(group.lanes, group.where_source_is(1)); }
void vote_all(const Group& group) { group.set_all(0, group.where_source_is(0) == 0); }
void vote_any(const Group& group) { group.set_all(0, group.where_source_is(1) != 0); }
void vote_uniform(const Group& group) {
  const LaneMask ayes = group.where_source_is(1);
  group.set_all(0, ayes == 0 || ayes == group.lanes);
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

/// The lane that `lane` reads, if it is in range. Bit 13 of `control` is set by a segment of 64 lanes.
template <Direction Way>
std::optional<unsigned> shuffle_source(unsigned lane, std::uint32_t amount, std::uint32_t control, unsigned warp_size) {
  const bool is_wide = warp_size > chunk_lanes;
  const unsigned segment = is_wide ? (control >> 8 & 63) ^ 32 : control >> 8 & 31;
  const unsigned clamp = (control & 31) | (is_wide && (control & 31) != 0 ? 32 : 0);
  amount &= is_wide && (segment & 32) == 0 ? 63 : 31;
  const unsigned bound = (lane & segment) | (clamp & ~segment);
  if constexpr (Way == Direction::up) return lane >= bound + amount ? std::optional(lane - amount) : std::nullopt;
  const unsigned source = Way == Direction::down        ? lane + amount
                          : Way == Direction::butterfly ? lane ^ amount
                                                        : (lane & segment) | (amount & ~segment);
  return source <= bound && source < warp_size ? std::optional(source) : std::nullopt;
}

template <Direction Way>
void shuffle(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block) {
  using Word = std::uint32_t;
  std::array<std::uint16_t, hardware::threads_per_block> sources;
  std::array<Word, hardware::threads_per_block> offered;
  bool any_absent = false;
  for (const unsigned chunk : threads.chunks()) {
    std::copy_n(operands.in[0].in<Word>(registers, chunk), chunk_lanes, offered.begin() + chunk * chunk_lanes);
  }
  for (const unsigned chunk : threads.chunks()) {
    const Word *amounts = operands.in[1].in<Word>(registers, chunk),
               *controls = operands.in[2].in<Word>(registers, chunk);
    Word* results = operands.out[0].in<Word>(registers, chunk);
    ChunkMask in_range = 0;
    for (const unsigned slot : SetBits{threads.masks[chunk]}) {
      const unsigned thread = chunk * chunk_lanes + slot, lane = block.lane_of(thread);
      const std::optional<unsigned> found = shuffle_source<Way>(lane, amounts[slot], controls[slot], block.warp_size);
      const unsigned source = thread - lane + found.value_or(lane);
      const bool present = threads.contains(source);
      any_absent |= !present;
      in_range |= ChunkMask{found.has_value()} << slot;
      sources[thread] = source;
      results[slot] = present ? offered[source] : 0;
    }
    write_predicate(*operands.out[1].in<ChunkMask>(registers, chunk), threads.masks[chunk], in_range);
  }
  if (any_absent || block.watch_steps)
    block.notify(&Monitor::on_shuffle, static_cast<const Step&>(operands), threads, sources.data());
}

Handler shuffle_handler(const isa::Instruction& instruction) {
  if (instruction.has("up")) return shuffle<Direction::up>;
  if (instruction.has("down")) return shuffle<Direction::down>;
  return instruction.has("bfly") ? shuffle<Direction::butterfly> : shuffle<Direction::index>;
}

Handler vote_handler(const isa::Instruction& instruction) {
  if (instruction.has("ballot")) return in_each_warp<ballot>;
  if (instruction.has("all")) return in_each_warp<vote_all>;
  return instruction.has("any") ? in_each_warp<vote_any> : in_each_warp<vote_uniform>;
}

template <class T>
Handler reduce_handler(const isa::Instruction& instruction) {
  using Word = std::uint32_t;
  if (instruction.has("min")) return in_each_warp<reduce<T, decltype(std::ranges::min)>>;
  if (instruction.has("max")) return in_each_warp<reduce<T, decltype(std::ranges::max)>>;
  if (instruction.has("and")) return in_each_warp<reduce<Word, std::bit_and<>>>;
  if (instruction.has("or")) return in_each_warp<reduce<Word, std::bit_or<>>>;
  return instruction.has("xor") ? in_each_warp<reduce<Word, std::bit_xor<>>> : in_each_warp<reduce<Word, std::plus<>>>;
}

}  // namespace

Binding bind_collective(const isa::Instruction& instruction) {
  if (instruction.is("shfl")) return {shuffle_handler(instruction)};
  if (instruction.is("vote")) return {vote_handler(instruction)};
  if (instruction.is("match")) return {instruction.has("any") ? in_each_warp<match_any> : in_each_warp<match_all>};
  if (instruction.is("activemask")) return {in_each_warp<active_mask>};
  if (!instruction.is("redux")) return {effects::order_lanes};
  return {isa::is_signed(instruction.type()) ? reduce_handler<std::int32_t>(instruction)
                                             : reduce_handler<std::uint32_t>(instruction)};
}

}  // namespace warpsim::sim

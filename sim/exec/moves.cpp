#include "sim/exec/moves.h"

#include "sim/exec/lanewise.h"
#include "sim/memory/address.h"

namespace warpsim::sim::moves {
namespace {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

template <class To, class From>
To cast(From value) {
  return static_cast<To>(value);
}

template <class T>
T plus(T a, T b) {
  return a + b;
}

template <class T>
T zero(T /*old*/) {
  return {};
}

void copy_predicate(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& /*block*/) {
  for (const unsigned chunk : threads.chunks()) {
    write_predicate(*operands.out[0].in<ChunkMask>(registers, chunk), threads.masks[chunk],
                    *operands.in[0].in<ChunkMask>(registers, chunk) ^ operands.mode);
  }
}

// The mode holds the field's first bit, its width and whether it is signed, a byte each.
u32 field_mode(isa::Type type, unsigned byte) {
  return byte * 8 | isa::bits_of(type) << 8 | u32{isa::is_signed(type)} << 16;
}

u32 extract_field(u64 word, Mode mode) {
  const u32 unused = 32 - (mode.bits >> 8 & 0xff);
  const u32 top = static_cast<u32>(word >> (mode.bits & 0xff)) << unused;
  return (mode.bits >> 16) != 0 ? static_cast<u32>(static_cast<std::int32_t>(top) >> unused) : top >> unused;
}

u64 insert_field(u64 word, u32 value, Mode mode) {
  const u64 field = ((u64{1} << (mode.bits >> 8 & 0xff)) - 1) << (mode.bits & 0xff);
  return (word & ~field) | (u64{value} << (mode.bits & 0xff) & field);
}

bool lies_in(u64 generic, Mode mode) {
  const isa::Space found = address::space_of(generic);
  const bool is_parameter =
      found == isa::Space::constant && address::window_of(generic - address::generic_base(found)) == 0;
  const auto asked = static_cast<isa::Space>(mode.bits);
  return is_parameter ? asked == isa::Space::param || asked == isa::Space::global : found == asked;
}

// clang-format off
template <class T> T in_block(T shared, u32 rank) { return address::with_rank(shared, rank); }
template <class T> u32 block_of(T shared) { return address::rank_of(shared); }
// clang-format on

bool lies_in_block(u64 generic, u32 rank) {
  return address::space_of(generic) == isa::Space::shared && address::rank_of(generic) == rank;
}

u64 lane_address(u64 first, u32 lane) { return first + u64{lane} * 4; }

bool reaches(u32 value, Mode bound) { return value >= bound.bits; }
bool conjunction(bool a, bool b) { return a && b; }

}  // namespace

Binding convert(Width to, Width from, bool is_signed) {
  if (to == Width::bit) {
    if (from == Width::bit) return {copy_predicate};
    return from == Width::word ? lane_by_lane<cast<bool, u32>>() : lane_by_lane<cast<bool, u64>>();
  }
  if (from == Width::bit) return to == Width::word ? lane_by_lane<cast<u32, bool>>() : lane_by_lane<cast<u64, bool>>();
  if (to == Width::word) return from == Width::word ? vectorised<cast<u32, u32>>() : vectorised<cast<u32, u64>>();
  if (from == Width::double_word) return vectorised<cast<u64, u64>>();
  return is_signed ? vectorised<cast<u64, std::int32_t>>() : vectorised<cast<u64, u32>>();
}

Binding add(Width width) { return width == Width::word ? vectorised<plus<u32>>() : vectorised<plus<u64>>(); }
Binding clear(Width width) {
  if (width == Width::bit) return lane_by_lane<zero<bool>>();
  return width == Width::word ? vectorised<zero<u32>>() : vectorised<zero<u64>>();
}
Binding invert_predicate() { return {copy_predicate, whole_chunk}; }
Binding extract(isa::Type type, unsigned byte) { return vectorised<extract_field>(field_mode(type, byte)); }
Binding insert(isa::Type type, unsigned byte) { return vectorised<insert_field>(field_mode(type, byte)); }
Binding is_in_space(isa::Space space) { return lane_by_lane<lies_in>(static_cast<u32>(space)); }
Binding with_rank(Width width) {
  return width == Width::word ? lane_by_lane<in_block<u32>>() : lane_by_lane<in_block<u64>>();
}
Binding rank_of(Width width) {
  return width == Width::word ? lane_by_lane<block_of<u32>>() : lane_by_lane<block_of<u64>>();
}
Binding is_in_block() { return lane_by_lane<lies_in_block>(); }
Binding word_of_lane() { return lane_by_lane<lane_address>(); }
Binding at_least(u32 bound) { return vectorised<reaches>(bound); }
Binding both_predicates() { return lane_by_lane<conjunction>(); }

}  // namespace warpsim::sim::moves

// Logic, shifts and bit fields.
#include <functional>

#include "sim/exec/compute/families.h"
#include "sim/exec/compute/scalar.h"
#include "sim/exec/lanewise.h"

namespace warpsim::sim::compute {
namespace {

using isa::Instruction;

// clang-format off
template <class T> T bit_and(T a, T b) { return a & b; }
template <class T> T bit_or(T a, T b) { return a | b; }
template <class T> T bit_xor(T a, T b) { return a ^ b; }
template <class T> T bit_not(T a) { return ~a; }
template <class T> T cnot(T a) { return a == 0 ? 1 : 0; }
template <class T> u32 popc(T a) { return std::popcount(a); }
template <class T> u32 clz(T a) { return std::countl_zero(a); }
// clang-format on

/// Predicates are bits, so one word operation serves a whole chunk.
template <auto Operation, std::size_t... Source>
void predicate_logic(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& /*block*/) {
  const auto combine = [](ChunkMask mask, ChunkMask* result, auto*... sources) {
    write_predicate(*result, mask, Operation(*reinterpret_cast<const ChunkMask*>(sources)...));
  };
  compute_chunks(threads, threads.occupied, operands.keep_idle_lanes, combine,
                 result_at<bool>(operands.out[0], registers), source_at(operands.in[Source], registers)...);
}

Binding bind_predicate_logic(const Instruction& inst) {
  if (inst.is(Op::and_)) return {predicate_logic<bit_and<ChunkMask>, 0, 1>};
  if (inst.is(Op::or_)) return {predicate_logic<bit_or<ChunkMask>, 0, 1>};
  if (inst.is(Op::xor_)) return {predicate_logic<bit_xor<ChunkMask>, 0, 1>};
  if (inst.is(Op::not_)) return {predicate_logic<bit_not<ChunkMask>, 0>};
  return {};
}

/// The mode is the truth table.
u32 lop3(u32 a, u32 b, u32 c, Mode table) {
  const auto entry = [&](unsigned index) { return -(table.bits >> index & 1); };
  const auto choose = [](u32 selector, u32 ones, u32 zeros) { return zeros ^ (selector & (ones ^ zeros)); };
  const auto given_a = [&](unsigned first) {
    return choose(b, choose(c, entry(first + 3), entry(first + 2)), choose(c, entry(first + 1), entry(first)));
  };
  return choose(a, given_a(4), given_a(0));
}

template <class Combine>
std::tuple<u32, bool> lop3_and_test(u32 a, u32 b, u32 c, u32 table, bool q) {
  const u32 result = lop3(a, b, c, {table});
  return {result, Combine{}(result != 0, q)};
}

Binding bind_lop3(const Instruction& inst) {
  if (inst.has(Modifier::and_)) return lane_by_lane<lop3_and_test<std::logical_and<>>>();
  if (inst.has(Modifier::or_)) return lane_by_lane<lop3_and_test<std::logical_or<>>>();
  return vectorised<lop3>(static_cast<u32>(inst.operands.back().value));
}

/// All ones if a shift by `amount` leaves anything of a T.
template <class T>
WordFor<T> unless_shifted_out(u32 amount) {
  return -static_cast<WordFor<T>>(amount < width<T>);
}

template <class T>
T shl(T a, u32 amount) {
  return to_word(a) << amount % width<T> & unless_shifted_out<T>(amount);
}

template <class T>
WordFor<T> shr(T a, u32 amount) {
  if constexpr (std::is_signed_v<T>) {
    return a >> std::min(amount, width<T> - 1);
  } else {
    return to_word(a) >> amount % width<T> & unless_shifted_out<T>(amount);
  }
}

// The mode is an amount below the width, which needs no test in each lane.
// clang-format off
template <class T> T shl_by(T a, Mode amount) { return a << amount.bits; }
template <class T> T shr_by(T a, Mode amount) { return a >> amount.bits; }
// clang-format on

Binding bind_shift(const Instruction& inst) {
  const isa::Operand& amount = inst.operands[2];
  const unsigned bits = isa::bits_of(inst.type());
  if (amount.kind == isa::Operand::Kind::immediate && amount.value < bits && bits >= 32) {
    if (inst.is(Op::shl))
      return by_width<u32, u64>(inst.type(), [&]<class T>(T) { return vectorised<shl_by<T>>(amount.value); });
    return by_width_and_sign<u32, u64>(inst.type(), [&]<class T>(T) { return vectorised<shr_by<T>>(amount.value); });
  }
  if (inst.is(Op::shl)) return by_width<u16, u32, u64>(inst.type(), []<class T>(T) { return vectorised<shl<T>>(); });
  return by_width_and_sign<u16, u32, u64>(inst.type(), []<class T>(T) { return vectorised<shr<T>>(); });
}

template <bool Left, bool Clamp>
u32 shf(u32 low, u32 high, u32 amount) {
  amount = Clamp ? std::min(amount, 32U) : amount % 32;
  return Left ? shl(high, amount) | shr(low, 32 - amount) : shl(high, 32 - amount) | shr(low, amount);
}

Binding bind_shf(const Instruction& inst) {
  if (inst.has(Modifier::l))
    return inst.has(Modifier::clamp) ? vectorised<shf<true, true>>() : vectorised<shf<true, false>>();
  return inst.has(Modifier::clamp) ? vectorised<shf<false, true>>() : vectorised<shf<false, false>>();
}

template <class T>
T ones(u32 count) {
  return ~shl(~T{0}, count);
}

/// The 32-bit instructions read one byte of a position or length. Those for 64 bits are emulated, and read all of it.
template <class T>
u32 field_bound(u32 operand) {
  return width<T> == 32 ? operand & 0xFF : operand;
}

template <class T>
T bfe(T a, u32 position, u32 length) {
  using Unsigned = std::make_unsigned_t<T>;
  position = field_bound<T>(position), length = field_bound<T>(length);
  const auto mask = ones<Unsigned>(length);
  const Unsigned field = shr(a, position) & mask;
  const Unsigned sign = std::is_signed_v<T> ? mask ^ mask >> 1 : 0;
  return (field ^ sign) - sign;
}

template <class T>
T bfi(T field, T base, u32 position, u32 length) {
  const T mask = shl(ones<T>(field_bound<T>(length)), field_bound<T>(position));
  return (base & ~mask) | (shl(field, field_bound<T>(position)) & mask);
}

template <class T, bool Clamp>
T szext(T a, u32 length) {
  return bfe(a, 0, Clamp ? std::min(length, 32U) : length % 32);
}

template <bool Clamp>
u32 bmsk(u32 position, u32 length) {
  return Clamp ? shl(ones<u32>(length), position) : shl(ones<u32>(length % 32), position % 32);
}

template <class T>
T brev(T a) {
  T mask = ~T{0};
  for (unsigned step = width<T> / 2; step != 0; step /= 2) {
    mask ^= mask << step;
    a = (a >> step & mask) | (a & mask) << step;
  }
  return a;
}

constexpr u32 not_found = ~0U;

template <class T, bool ShiftAmount>
u32 bfind(T a) {
  const auto significant = to_word(std::cmp_less(a, 0) ? ~a : a);
  if (significant == 0) return not_found;
  return ShiftAmount ? clz(significant) : width<T> - 1 - clz(significant);
}

u32 fns(u32 mask, u32 base, s32 offset) {
  if (offset == 0) return (shr(mask, base) & 1) != 0 ? base : not_found;
  if (offset == std::numeric_limits<s32>::min()) return 0;  // As an H100 gives it.
  const s32 step = offset > 0 ? 1 : -1;
  for (u32 position = base; position < 32; position += step) {
    if ((mask >> position & 1) == 0) continue;
    offset -= step;
    if (offset == 0) return position;
  }
  return not_found;
}

u32 prmt(u32 a, u32 b, u32 selectors) {
  u32 result = 0;
#pragma GCC unroll 4
  for (unsigned index = 0; index < 4; ++index) {
    const u32 selector = selectors >> index * 4;
    const u32 byte = ((selector & 4) != 0 ? b : a) >> (selector & 3) * 8;
    result |= (((selector & 8) != 0 ? -(byte >> 7 & 1) : byte) & 0xFF) << index * 8;
  }
  return result;
}

/// A named mode of prmt picks one of four fixed selectors.
struct PermuteMode {
  Modifier name;
  std::array<u16, 4> selectors;
};

constexpr auto permute_modes = std::to_array<PermuteMode>({
    {Modifier::f4e, {0x3210, 0x4321, 0x5432, 0x6543}},
    {Modifier::b4e, {0x5670, 0x6701, 0x7012, 0x0123}},
    {Modifier::rc8, {0x0000, 0x1111, 0x2222, 0x3333}},
    {Modifier::ecl, {0x3210, 0x3211, 0x3222, 0x3333}},
    {Modifier::ecr, {0x0000, 0x1110, 0x2210, 0x3210}},
    {Modifier::rc16, {0x1010, 0x3232, 0x1010, 0x3232}},
});

u32 prmt_named(u32 a, u32 b, u32 c, Mode mode) { return prmt(a, b, permute_modes[mode.bits].selectors[c % 4]); }

Binding bind_prmt(const Instruction& inst) {
  for (u32 index = 0; index < permute_modes.size(); ++index) {
    if (inst.has(permute_modes[index].name)) return lane_by_lane<prmt_named>(index);
  }
  return vectorised<prmt>();
}

}  // namespace

Binding bind_bits(const Instruction& inst) {
  const isa::Type type = inst.type();
  if (type == isa::Type::pred) return bind_predicate_logic(inst);
  const auto any_width = [&](auto bind) { return by_width<u16, u32, u64>(type, bind); };
  const auto words = [&](auto bind) { return by_width<u32, u64>(type, bind); };
  if (inst.is(Op::and_)) return any_width([]<class T>(T) { return vectorised<bit_and<T>>(); });
  if (inst.is(Op::or_)) return any_width([]<class T>(T) { return vectorised<bit_or<T>>(); });
  if (inst.is(Op::xor_)) return any_width([]<class T>(T) { return vectorised<bit_xor<T>>(); });
  if (inst.is(Op::not_)) return any_width([]<class T>(T) { return vectorised<bit_not<T>>(); });
  if (inst.is(Op::cnot)) return any_width([]<class T>(T) { return lane_by_lane<cnot<T>>(); });
  if (inst.is(Op::lop3)) return bind_lop3(inst);
  if (inst.is(Op::shl, Op::shr)) return bind_shift(inst);
  if (inst.is(Op::shf)) return bind_shf(inst);
  if (inst.is(Op::popc)) return words([]<class T>(T) { return vectorised<popc<T>>(); });
  if (inst.is(Op::clz)) return words([]<class T>(T) { return lane_by_lane<clz<T>>(); });
  if (inst.is(Op::brev)) return words([]<class T>(T) { return lane_by_lane<brev<T>>(); });
  if (inst.is(Op::bfe)) return by_width_and_sign<u32, u64>(type, []<class T>(T) { return vectorised<bfe<T>>(); });
  if (inst.is(Op::bfi)) return words([]<class T>(T) { return vectorised<bfi<T>>(); });
  if (inst.is(Op::bmsk)) return inst.has(Modifier::clamp) ? lane_by_lane<bmsk<true>>() : lane_by_lane<bmsk<false>>();
  if (inst.is(Op::fns)) return lane_by_lane<fns>();
  if (inst.is(Op::prmt)) return bind_prmt(inst);
  if (inst.is(Op::szext)) {
    return by_width_and_sign<u32>(type, [&]<class T>(T) {
      return inst.has(Modifier::clamp) ? lane_by_lane<szext<T, true>>() : lane_by_lane<szext<T, false>>();
    });
  }
  if (inst.is(Op::bfind)) {
    return by_width_and_sign<u32, u64>(type, [&]<class T>(T) {
      return inst.has(Modifier::shiftamt) ? lane_by_lane<bfind<T, true>>() : lane_by_lane<bfind<T, false>>();
    });
  }
  return {};
}

}  // namespace warpsim::sim::compute

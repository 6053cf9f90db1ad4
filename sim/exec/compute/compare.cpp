// setp, set and testp.
#include "sim/exec/compute/compare.h"

#include "sim/exec/compute/families.h"
#include "sim/exec/compute/half.h"

namespace warpsim::sim::compute {
namespace {

using isa::Instruction;
using isa::Type;

constexpr u32 ordered = less | equal | greater, relations = ordered | unordered;
constexpr u32 with_and = less << 4, with_or = less << 5, with_xor = less << 6;
constexpr u32 combines = with_and | with_or | with_xor;
constexpr u32 two_results = less << 7, swapped = less << 8, inverted = less << 9;
constexpr unsigned result_type_shift = 24;

template <u32 Relations, class T>
bool related(T a, T b) {
  if constexpr (Relations == less) return a < b;
  if constexpr (Relations == equal) return a == b;
  if constexpr (Relations == (less | equal)) return a <= b;
  if constexpr (Relations == (less | greater)) return (a < b) | (a > b);
  return (a <= b) | (a > b);
}

template <u32 Relations>
bool related_ftz(float a, float b) {
  return related<Relations>(flush(a), flush(b));
}

template <class T>
bool holds(T a, T b, Mode mode) {
  if constexpr (std::is_same_v<T, float>) a = flush(a, mode), b = flush(b, mode);
  return has(mode, relation_of(a, b));
}

template <class Half>
bool half_holds(u16 a, u16 b, Mode mode) {
  if (has(mode, flag::ftz)) a = Half::flush(a), b = Half::flush(b);
  return holds(Half::to_float(a), Half::to_float(b), mode);
}

template <class T>
T combine(T outcome, T c, Mode mode) {
  if (has(mode, with_and)) return outcome & c;
  return has(mode, with_or) ? outcome | c : has(mode, with_xor) ? outcome ^ c : outcome;
}

/// Writes a setp's one or two predicates for a chunk.
void write_outcomes(const Operands& operands, std::byte* registers, unsigned chunk, ChunkMask mask, ChunkMask first,
                    ChunkMask second) {
  const Mode mode{operands.mode};
  const ChunkMask c = has(mode, combines) ? *operands.in[2].in<ChunkMask>(registers, chunk) : 0;
  write_predicate(*operands.out[0].in<ChunkMask>(registers, chunk), mask, combine(first, c, mode));
  if (has(mode, two_results)) {
    write_predicate(*operands.out[1].in<ChunkMask>(registers, chunk), mask, combine(second, c, mode));
  }
}

[[gnu::noinline]] void write_all_outcomes(const Operands& operands, const ThreadSet& threads, std::byte* registers,
                                          const ChunkMask* outcomes) {
  for (const unsigned chunk : threads.chunks())
    write_outcomes(operands, registers, chunk, threads.masks[chunk], outcomes[chunk], ~outcomes[chunk]);
}

/// Swapping the sources and inverting the outcome cost nothing per lane, so a few tests serve all comparisons.
template <class T, bool (*Test)(T, T)>
void setp(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& /*block*/) {
  const Mode mode{operands.mode};

  const Slot first = operands.in[has(mode, swapped) ? 1 : 0], second = operands.in[has(mode, swapped) ? 0 : 1];
  const auto compare = [inversion = has(mode, inverted) ? whole_chunk : 0](
                           ChunkMask mask, ChunkMask* predicate, const std::byte* left, const std::byte* right) {
    const ChunkReader<T> a(left), b(right);
    write_predicate(*predicate, mask, lanes_where([&](unsigned lane) { return Test(a[lane], b[lane]); }) ^ inversion);
  };
  const bool is_plain = !has(mode, combines | two_results);
  std::array<ChunkMask, chunks_per_block> outcomes;
  compute_chunks(threads, threads.occupied, is_plain && operands.keep_idle_lanes, compare,
                 is_plain ? result_at<bool>(operands.out[0], registers) : Strided<ChunkMask>{outcomes.data(), 1},
                 source_at(first, registers), source_at(second, registers));
  if (!is_plain) [[unlikely]]
    write_all_outcomes(operands, threads, registers, outcomes.data());
}

template <class Half, bool Pair>
void setp_half(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& /*block*/) {
  for (const unsigned chunk : threads.chunks()) {
    const ChunkReader<u32> a(operands.in[0], registers, chunk), b(operands.in[1], registers, chunk);
    const auto compare = [&](unsigned shift) {
      return lanes_where(
          [&](unsigned lane) { return half_holds<Half>(a[lane] >> shift, b[lane] >> shift, {operands.mode}); });
    };
    const ChunkMask low = compare(0);
    write_outcomes(operands, registers, chunk, threads.masks[chunk], low, Pair ? compare(16) : ~low);
  }
}

template <class T, u32 Relations>
Binding bind_test(Mode mode) {
  if constexpr (std::is_same_v<T, float>) {
    if (has(mode, flag::ftz)) return {vector_code<setp<T, related_ftz<Relations>>>(), mode.bits};
  }
  return {vector_code<setp<T, related<Relations, T>>>(), mode.bits};
}

template <class T>
Binding bind_setp_of(Mode mode) {
  constexpr bool is_float = std::is_floating_point_v<T>;
  // Floats need the five tests that fail on a NaN; integers need only `less` and `equal`.
  const bool inverts = is_float ? has(mode, unordered) : std::popcount(mode.bits & ordered) == 2;
  if (inverts) mode.bits ^= inverted | (is_float ? relations : ordered);
  if (has(mode, greater) && !has(mode, less)) mode.bits ^= swapped | greater | less;
  const u32 test = mode.bits & relations;
  if (test == less) return bind_test<T, less>(mode);
  if constexpr (is_float) {
    if (test == equal) return bind_test<T, equal>(mode);
    if (test == (less | equal)) return bind_test<T, less | equal>(mode);
    return test == ordered ? bind_test<T, ordered>(mode) : bind_test<T, less | greater>(mode);
  } else {
    return bind_test<std::make_unsigned_t<T>, equal>(mode);
  }
}

bool is_half(Type type) { return isa::is_float(type) && type != Type::f32 && type != Type::f64; }

template <class Bind>
Binding by_compared_type(Type type, Bind bind) {
  return isa::is_float(type) ? by_width<float, double>(type, bind) : by_width_and_sign<u16, u32, u64>(type, bind);
}

Binding bind_setp(const Instruction& inst) {
  const Mode mode = comparison_mode(inst);
  if (!is_half(inst.type())) return by_compared_type(inst.type(), [&]<class T>(T) { return bind_setp_of<T>(mode); });
  return by_half_format(inst.type(), [&]<class Half>(Half) {
    return Binding{isa::bits_of(inst.type()) == 32 ? setp_half<Half, true> : setp_half<Half, false>, mode.bits};
  });
}

/// What `set` writes for true: 1.0, or all ones.
u32 truth(Mode mode) {
  switch (static_cast<Type>(mode.bits >> result_type_shift)) {
    case Type::f32:
      return to_word(1.0F);
    case Type::f16:
    case Type::f16x2:
      return F16::one;
    case Type::bf16:
    case Type::bf16x2:
      return BF16::one;
    case Type::u16:
      return 0xFFFF;
    default:
      return ~0U;
  }
}

template <class T, bool (*Holds)(T, T, Mode)>
u32 set(T a, T b, bool c, Mode mode) {
  return combine(Holds(a, b, mode), c, mode) ? truth(mode) : 0;
}

template <class Half>
u32 set_pair(u32 a, u32 b, bool c, Mode mode) {
  constexpr auto set_half = set<u16, half_holds<Half>>;
  return pair_of(set_half(a, b, c, mode), set_half(a >> 16, b >> 16, c, mode));
}

template <class T, auto Set>
u32 set_alone(T a, T b, Mode mode) {
  return Set(a, b, false, mode);
}

template <class T, auto Set>
Binding bind_set_of(Mode mode) {
  return has(mode, combines) ? lane_by_lane<Set>(mode.bits) : lane_by_lane<set_alone<T, Set>>(mode.bits);
}

Binding bind_set(const Instruction& inst) {
  const Mode mode{comparison_mode(inst).bits | static_cast<u32>(inst.mnemonic->types.front()) << result_type_shift};
  if (!is_half(inst.type())) {
    return by_compared_type(inst.type(), [&]<class T>(T) { return bind_set_of<T, set<T, holds<T>>>(mode); });
  }
  return by_half_format(inst.type(), [&]<class Half>(Half) {
    return isa::bits_of(inst.type()) == 32 ? bind_set_of<u32, set_pair<Half>>(mode)
                                           : bind_set_of<u16, set<u16, half_holds<Half>>>(mode);
  });
}

// testp asks for a set of classes, and counts zero as normal.
constexpr u32 normal = 1, subnormal = 2, infinite = 4, not_a_number = 8;

template <class T>
bool testp(T a, Mode classes) {
  if (!std::isfinite(a)) return has(classes, std::isnan(a) ? not_a_number : infinite);
  return has(classes, std::fpclassify(a) == FP_SUBNORMAL ? subnormal : normal);
}

u32 tested_classes(const Instruction& inst) {
  if (inst.has(Modifier::finite)) return normal | subnormal;
  if (inst.has(Modifier::number)) return normal | subnormal | infinite;
  if (inst.has(Modifier::infinite)) return infinite;
  if (inst.has(Modifier::notanumber)) return not_a_number;
  return inst.has(Modifier::normal) ? normal : subnormal;
}

}  // namespace

Mode comparison_mode(const Instruction& inst) {
  using enum Modifier;
  // clang-format off
  static constexpr auto modifiers = std::to_array<std::pair<Modifier, u32>>({
      {eq, equal}, {ne, less | greater},
      {lt, less}, {le, less | equal}, {gt, greater}, {ge, greater | equal},
      {lo, less}, {ls, less | equal}, {hi, greater}, {hs, greater | equal},
      {equ, equal | unordered}, {neu, less | greater | unordered},
      {ltu, less | unordered}, {leu, less | equal | unordered},
      {gtu, greater | unordered}, {geu, greater | equal | unordered},
      {num, ordered}, {nan, unordered},
      {and_, with_and}, {or_, with_or}, {xor_, with_xor},
  });
  // clang-format on
  Mode mode = float_mode(inst);
  for (const auto& [modifier, bits] : modifiers) {
    if (inst.has(modifier)) mode.bits |= bits;
  }
  if (inst.operands.front().kind == isa::Operand::Kind::pair) mode.bits |= two_results;
  return mode;
}

Binding bind_compare(const Instruction& inst) {
  if (inst.is(Op::setp)) return bind_setp(inst);
  if (inst.is(Op::set)) return bind_set(inst);
  if (inst.is(Op::testp)) {
    return by_width<float, double>(inst.type(),
                                   [&]<class T>(T) { return lane_by_lane<testp<T>>(tested_classes(inst)); });
  }
  return {};
}

}  // namespace warpsim::sim::compute

#include "sim/exec/memory/atomic_math.h"

#include "sim/exec/compute/float.h"
#include "sim/exec/compute/half.h"

namespace warpsim::sim {
namespace {

using namespace compute;
using isa::Type;

template <class T, T (*Operation)(T, T)>
u64 update(u64 old, u64 b, u64 /*c*/) {
  return low_bits(to_word(Operation(from_word<T>(old), from_word<T>(b))), width<T>);
}

template <class T>
u64 compare_and_swap(u64 old, u64 expected, u64 replacement) {
  return static_cast<T>(static_cast<T>(old) == static_cast<T>(expected) ? replacement : old);
}

// clang-format off
template <class T> T sum(T old, T b) { return old + b; }
template <class T> T least(T old, T b) { return std::min(old, b); }
template <class T> T greatest(T old, T b) { return std::max(old, b); }
template <class T> T increment(T old, T limit) { return old >= limit ? 0 : old + 1; }
template <class T> T decrement(T old, T limit) { return old == 0 || old > limit ? limit : old - 1; }
template <class T> T both(T old, T b) { return old & b; }
template <class T> T either(T old, T b) { return old | b; }
template <class T> T differing(T old, T b) { return old ^ b; }
template <class T> T exchange(T /*old*/, T b) { return b; }
// clang-format on

template <class Half>
u16 half_sum(u16 old, u16 b) {
  return Half::from_float(Half::to_float(old) + Half::to_float(b));
}

template <class Half, bool Greatest>
u16 half_extreme(u16 old, u16 b) {
  return Half::from_float(extreme<float, Greatest>(Half::to_float(old), Half::to_float(b)));
}

template <u16 (*Operation)(u16, u16)>
u32 in_pairs(u32 old, u32 b) {
  return pair_of(Operation(old, b), Operation(old >> 16, b >> 16));
}

double shared_double_sum(double old, double b) { return float_add(b, old); }
double global_double_sum(double old, double b) { return std::isnan(b) ? b : std::isnan(old) ? old : float_add(old, b); }

/// Global memory has adders of its own, which flush f32 denormals and leave a signalling f64 NaN as it is.
AtomicUpdate float_sum(Type type, bool is_shared) {
  switch (type) {
    case Type::f16:
      return update<u16, half_sum<F16>>;
    case Type::bf16:
      return update<u16, half_sum<BF16>>;
    case Type::f16x2:
      return update<u32, in_pairs<half_sum<F16>>>;
    case Type::bf16x2:
      return update<u32, in_pairs<half_sum<BF16>>>;
    case Type::f32:
      return is_shared ? update<float, float_add<float>> : update<float, float_add_ftz>;
    default:
      return is_shared ? update<double, shared_double_sum> : update<double, global_double_sum>;
  }
}

template <bool Greatest>
AtomicUpdate float_extreme(Type type) {
  if (type == Type::f16) return update<u16, half_extreme<F16, Greatest>>;
  if (type == Type::bf16) return update<u16, half_extreme<BF16, Greatest>>;
  if (type == Type::f16x2) return update<u32, in_pairs<half_extreme<F16, Greatest>>>;
  return type == Type::bf16x2 ? update<u32, in_pairs<half_extreme<BF16, Greatest>>> : nullptr;
}

template <class T>
AtomicUpdate integer_update(const isa::Instruction& instruction, bool is_signed) {
  using Signed = std::make_signed_t<T>;
  if (instruction.has(Modifier::add)) return update<T, sum<T>>;
  if (instruction.has(Modifier::min)) return is_signed ? update<Signed, least<Signed>> : update<T, least<T>>;
  if (instruction.has(Modifier::max)) return is_signed ? update<Signed, greatest<Signed>> : update<T, greatest<T>>;
  if (instruction.has(Modifier::inc)) return update<T, increment<T>>;
  if (instruction.has(Modifier::dec)) return update<T, decrement<T>>;
  if (instruction.has(Modifier::and_)) return update<T, both<T>>;
  if (instruction.has(Modifier::or_)) return update<T, either<T>>;
  if (instruction.has(Modifier::xor_)) return update<T, differing<T>>;
  if (instruction.has(Modifier::exch)) return update<T, exchange<T>>;
  if (instruction.has(Modifier::cas)) return compare_and_swap<T>;
  return nullptr;
}

}  // namespace

AtomicUpdate atomic_update(const isa::Instruction& instruction, Type type, isa::Space actual_space) {
  if (isa::is_float(type)) {
    if (instruction.has(Modifier::min)) return float_extreme<false>(type);
    if (instruction.has(Modifier::max)) return float_extreme<true>(type);
    return instruction.has(Modifier::add) ? float_sum(type, actual_space == isa::Space::shared) : nullptr;
  }
  const bool is_signed = isa::is_signed(type);
  if (isa::bits_of(type) == 16) return integer_update<u16>(instruction, is_signed);
  return isa::bits_of(type) == 32 ? integer_update<u32>(instruction, is_signed)
                                  : integer_update<u64>(instruction, is_signed);
}

}  // namespace warpsim::sim

// Arithmetic on f16, bf16 and their pairs, carried out in f32: that is wide enough for a second rounding to do no harm.
#include "sim/exec/compute/half.h"

#include "sim/exec/compute/families.h"

namespace warpsim::sim::compute {
namespace {

float add(float a, float b) { return a + b; }
float sub(float a, float b) { return a - b; }
float mul(float a, float b) { return a * b; }
float abs(float a) { return std::abs(a); }
float neg(float a) { return -a; }

float fma(float a, float b, float c) {
  const double product = static_cast<double>(a) * b, sum = product + c;
  // An addend too small to change the sum still breaks a tie, so the sum moves a little its way.
  const double lost = sum == product ? c : 0.0;
  return round_to_odd(std::abs(lost) > 0 && std::isfinite(sum) ? sum + std::copysign(sum * 0x1p-40, lost) : sum);
}

template <bool Greatest, u32 Flags>
float extreme_of(float a, float b) {
  return extreme_with_mode<Greatest>(a, b, {Flags});
}

/// `Operation` with `.ftz`, `.sat` and `.relu`.
template <class Half, auto Operation, class... Halves>
u32 with_mode(Mode mode, Halves... sources) {
  const bool ftz = has(mode, flag::ftz);
  const float exact = Operation(Half::to_float(ftz ? Half::flush(sources) : sources)...);
  const bool tiny = ftz && (Half::from_float(2 * exact) & ~Half::sign) < 2 * Half::least_normal;
  return Half::clamp(Half::from_float(zero_if(tiny, exact)), mode);
}

template <class Half, auto Operation, class... Words>
struct HalfOperation {
  static u32 single(Words... sources) { return Half::from_float(Operation(Half::to_float(sources)...)); }
  static u32 pair(Words... sources) { return pair_of(single(sources...), single(sources >> 16 ...)); }

  static u32 modified_single(Words... sources, Mode mode) { return with_mode<Half, Operation>(mode, sources...); }
  static u32 modified_pair(Words... sources, Mode mode) {
    return pair_of(modified_single(sources..., mode), modified_single(sources >> 16 ..., mode));
  }
};

bool is_pair(const isa::Instruction& instruction) { return isa::bits_of(instruction.type()) == 32; }

template <auto Operation, class... Words>
Binding bind_general(const isa::Instruction& instruction) {
  return by_half_format(instruction.type(), [&]<class Half>(Half) {
    using Forms = HalfOperation<Half, Operation, Words...>;
    const u32 mode = float_mode(instruction).bits;
    return is_pair(instruction) ? lane_by_lane<Forms::modified_pair>(mode) : lane_by_lane<Forms::modified_single>(mode);
  });
}

template <auto Operation, class... Words>
Binding bind_common(const isa::Instruction& instruction) {
  if (float_mode(instruction).bits != 0) return bind_general<Operation, Words...>(instruction);
  return by_half_format(instruction.type(), [&]<class Half>(Half) {
    using Forms = HalfOperation<Half, Operation, Words...>;
    return is_pair(instruction) ? vectorised<Forms::pair>() : vectorised<Forms::single>();
  });
}

template <bool Greatest>
Binding bind_extreme(const isa::Instruction& instruction) {
  const Mode mode = float_mode(instruction);
  if (has(mode, flag::xorsign)) {
    return has(mode, flag::keep_nan)
               ? bind_general<extreme_of<Greatest, flag::xorsign | flag::keep_nan>, u32, u32>(instruction)
               : bind_general<extreme_of<Greatest, flag::xorsign>, u32, u32>(instruction);
  }
  return has(mode, flag::keep_nan) ? bind_general<extreme_of<Greatest, flag::keep_nan>, u32, u32>(instruction)
                                   : bind_general<extreme_of<Greatest, 0>, u32, u32>(instruction);
}

float ex2(float a) { return round_to_odd(std::exp2(static_cast<double>(a))); }
float tanh(float a) { return round_to_odd(std::tanh(static_cast<double>(a))); }

}  // namespace

Binding bind_half(const isa::Instruction& inst) {
  if (inst.is(Op::add)) return bind_common<add, u32, u32>(inst);
  if (inst.is(Op::sub)) return bind_common<sub, u32, u32>(inst);
  if (inst.is(Op::mul)) return bind_common<mul, u32, u32>(inst);
  if (inst.is(Op::fma)) return bind_common<fma, u32, u32, u32>(inst);
  if (inst.is(Op::abs)) return bind_general<abs, u32>(inst);
  if (inst.is(Op::neg)) return bind_general<neg, u32>(inst);
  if (inst.is(Op::min)) return bind_extreme<false>(inst);
  if (inst.is(Op::max)) return bind_extreme<true>(inst);
  if (inst.is(Op::ex2)) return bind_general<ex2, u32>(inst);
  if (inst.is(Op::tanh)) return bind_general<tanh, u32>(inst);
  return {};
}

}  // namespace warpsim::sim::compute

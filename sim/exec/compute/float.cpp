// f32 and f64 arithmetic.
#include "sim/exec/compute/float.h"

#include "sim/exec/compute/families.h"

namespace warpsim::sim::compute {
namespace {

// clang-format off
template <class T> T sub(T a, T b) { return settle_nan(host::add(a, -b), a, b); }
template <class T> T mul(T a, T b) { return settle_nan(host::multiply(a, b), a, b); }
template <class T> T fma(T a, T b, T c) { return settle_nan(host::fma(a, b, c), a, c, b); }
template <class T> T div(T a, T b) { return settle_nan(host::divide(a, b), b, a); }
template <class T> T rcp(T a) { return settle_nan(host::divide(T{1}, a), a); }
template <class T> T sqrt(T a) { return settle_nan(host::sqrt(a), a); }
template <class T> T abs(T a) { return settle_nan(std::abs(a), a); }
template <class T> T neg(T a) { return settle_nan(-a, a); }
template <class T> T copysign(T sign, T magnitude) { return std::copysign(magnitude, sign); }
// clang-format on

/// `.ftz` of an operation whose result is exact whenever it is tiny.
template <auto Operation, class... Floats>
float flushed(Floats... sources) {
  return flush(Operation(flush(sources)...));
}

float mul_ftz(float a, float b) {
  a = flush(a), b = flush(b);
  return flush_result(host::multiply(a, b), host::multiply(2 * a, b));
}

float fma_ftz(float a, float b, float c) {
  a = flush(a), b = flush(b), c = flush(c);
  return flush_result(host::fma(a, b, c), host::fma(2 * a, b, 2 * c));
}

float div_ftz(float a, float b) {
  a = flush(a), b = flush(b);
  return flush_result(host::divide(a, b), host::divide(2 * a, b));
}

float rcp_ftz(float a) { return div_ftz(1, a); }

template <auto Operation, class... Floats>
float saturated(Floats... sources) {
  return saturate(Operation(sources...));
}

template <auto Single, auto SingleFtz, auto Double>
Binding bind_operation(const isa::Instruction& instruction) {
  const Mode mode = float_mode(instruction);
  if (instruction.type() == isa::Type::f64) return rounded<vectorised<Double>>(mode);
  return has(mode, flag::ftz) ? rounded<vectorised<SingleFtz>>(mode) : rounded<vectorised<Single>>(mode);
}

template <auto Single, auto SingleFtz, auto Double, class... Floats>
Binding bind_saturating(const isa::Instruction& instruction) {
  const Mode mode = float_mode(instruction);
  if (!has(mode, flag::sat)) return bind_operation<Single, SingleFtz, Double>(instruction);
  return has(mode, flag::ftz) ? rounded<lane_by_lane<saturated<SingleFtz, Floats...>>>(mode)
                              : rounded<lane_by_lane<saturated<Single, Floats...>>>(mode);
}

/// `.f32x2`: two floats in 64 bits.
template <auto Operation, class... Pairs>
u64 on_pairs(Pairs... sources) {
  const u32 low = to_word(Operation(from_word<float>(sources)...));
  return u64{to_word(Operation(from_word<float>(sources >> 32)...))} << 32 | low;
}

template <auto Single, auto SingleFtz, class... Pairs>
Binding bind_pairs(const isa::Instruction& instruction) {
  const Mode mode = float_mode(instruction);
  return has(mode, flag::ftz) ? rounded<lane_by_lane<on_pairs<SingleFtz, Pairs...>>>(mode)
                              : rounded<lane_by_lane<on_pairs<Single, Pairs...>>>(mode);
}

Binding bind_float_pair(const isa::Instruction& inst) {
  using F = float;
  if (inst.is(Op::add)) return bind_pairs<float_add<F>, float_add_ftz, u64, u64>(inst);
  if (inst.is(Op::sub)) return bind_pairs<sub<F>, flushed<sub<F>, F, F>, u64, u64>(inst);
  if (inst.is(Op::mul)) return bind_pairs<mul<F>, mul_ftz, u64, u64>(inst);
  return inst.is(Op::fma) ? bind_pairs<fma<F>, fma_ftz, u64, u64, u64>(inst) : Binding{};
}

template <bool Greatest, bool OfMagnitudes>
float extreme_of_three(float a, float b, float c, Mode mode) {
  if (OfMagnitudes) a = std::abs(a), b = std::abs(b), c = std::abs(c);
  return extreme_with_mode<Greatest>(extreme_with_mode<Greatest>(a, b, mode), c, mode);
}

template <bool Greatest>
Binding bind_extreme(const isa::Instruction& instruction) {
  const Mode mode = float_mode(instruction);
  if (instruction.operands.size() == 4) {
    return instruction.has(Modifier::abs) ? lane_by_lane<extreme_of_three<Greatest, true>>(mode.bits)
                                          : lane_by_lane<extreme_of_three<Greatest, false>>(mode.bits);
  }
  if (has(mode, flag::keep_nan | flag::xorsign)) return lane_by_lane<extreme_with_mode<Greatest>>(mode.bits);
  constexpr auto single = extreme<float, Greatest>;
  return bind_operation<single, flushed<single, float, float>, extreme<double, Greatest>>(instruction);
}

}  // namespace

Binding bind_float(const isa::Instruction& inst) {
  using F = float;
  using D = double;
  if (inst.is(Op::add)) return bind_saturating<float_add<F>, float_add_ftz, float_add<D>, F, F>(inst);
  if (inst.is(Op::sub)) return bind_saturating<sub<F>, flushed<sub<F>, F, F>, sub<D>, F, F>(inst);
  if (inst.is(Op::mul)) return bind_saturating<mul<F>, mul_ftz, mul<D>, F, F>(inst);
  if (inst.is(Op::fma, Op::mad)) return bind_saturating<fma<F>, fma_ftz, fma<D>, F, F, F>(inst);
  if (inst.is(Op::div)) return bind_operation<div<F>, div_ftz, div<D>>(inst);
  if (inst.is(Op::rcp)) return bind_operation<rcp<F>, rcp_ftz, rcp<D>>(inst);
  if (inst.is(Op::sqrt)) return bind_operation<sqrt<F>, flushed<sqrt<F>, F>, sqrt<D>>(inst);
  if (inst.is(Op::abs)) return bind_operation<abs<F>, flushed<abs<F>, F>, abs<D>>(inst);
  if (inst.is(Op::neg)) return bind_operation<neg<F>, flushed<neg<F>, F>, neg<D>>(inst);
  if (inst.is(Op::min)) return bind_extreme<false>(inst);
  if (inst.is(Op::max)) return bind_extreme<true>(inst);
  if (inst.is(Op::copysign)) return by_width<F, D>(inst.type(), []<class T>(T) { return vectorised<copysign<T>>(); });
  return {};
}

Binding bind_arithmetic(const isa::Instruction& inst) {
  if (const Binding binding = bind_approximate(inst); binding.handler != nullptr) return binding;
  if (inst.type() == isa::Type::f32 || inst.type() == isa::Type::f64) return bind_float(inst);
  if (inst.type() == isa::Type::f32x2) return bind_float_pair(inst);
  return isa::is_float(inst.type()) ? bind_half(inst) : bind_integer(inst);
}

}  // namespace warpsim::sim::compute

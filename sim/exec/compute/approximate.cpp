// The `.approx` instructions on f32 and f64. They are computed more exactly than a GPU does, so they keep the manual's
// bounds. rcp.approx.f32, sqrt.approx and div.full are left to their correctly rounded forms.
#include "sim/exec/compute/families.h"
#include "sim/exec/compute/float.h"

namespace warpsim::sim::compute {
namespace {

double sin(double a) { return std::sin(a); }
double cos(double a) { return std::cos(a); }
double lg2(double a) { return std::log2(a); }
double ex2(double a) { return std::exp2(a); }
double tanh(double a) { return std::tanh(a); }
double rcp(double a) { return 1 / a; }
double rsqrt(double a) { return 1 / std::sqrt(a); }

template <double (*Function)(double)>
float single(float a, Mode mode) {
  return settle_nan(flush(static_cast<float>(Function(flush(a, mode))), mode));
}

/// a * (1 / b). The reciprocal of a huge divisor is flushed to zero.
float div(float a, float b, Mode mode) {
  a = flush(a, mode), b = flush(b, mode);
  const float quotient = std::abs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b;
  return settle_nan(flush(quotient, mode));
}

double rsqrt_double(double a) { return settle_nan(rsqrt(a), a); }

double flush_double(double a) { return std::abs(a) < std::numeric_limits<double>::min() ? std::copysign(0.0, a) : a; }

/// The `.ftz` forms of f64 read and write only the upper word.
template <double (*Function)(double)>
u64 upper_word(u64 a) {
  constexpr u64 upper = 0xFFFFFFFF00000000;
  const double result = flush_double(Function(flush_double(std::bit_cast<double>(a & upper))));
  return (std::isnan(result) ? 0x7FFFFFFF00000000 : std::bit_cast<u64>(result) + 0x80000000) & upper;
}

}  // namespace

Binding bind_approximate(const isa::Instruction& inst) {
  if (!inst.has(Modifier::approx)) return {};
  const u32 mode = float_mode(inst).bits;
  if (inst.type() == isa::Type::f64) {
    if (inst.is(Op::rcp)) return lane_by_lane<upper_word<rcp>>();
    if (inst.is(Op::rsqrt))
      return inst.has(Modifier::ftz) ? lane_by_lane<upper_word<rsqrt>>() : lane_by_lane<rsqrt_double>();
  }
  if (inst.type() != isa::Type::f32) return {};
  if (inst.is(Op::sin)) return lane_by_lane<single<sin>>(mode);
  if (inst.is(Op::cos)) return lane_by_lane<single<cos>>(mode);
  if (inst.is(Op::lg2)) return lane_by_lane<single<lg2>>(mode);
  if (inst.is(Op::ex2)) return lane_by_lane<single<ex2>>(mode);
  if (inst.is(Op::tanh)) return lane_by_lane<single<tanh>>(mode);
  if (inst.is(Op::rsqrt)) return vectorised<single<rsqrt>>(mode);
  if (inst.is(Op::div)) return vectorised<div>(mode);
  return {};
}

}  // namespace warpsim::sim::compute

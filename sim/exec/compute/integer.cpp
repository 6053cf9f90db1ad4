// Integer arithmetic. What wraps around is done on unsigned types, and so serves the signed ones too.
#include "sim/exec/compute/families.h"
#include "sim/exec/compute/scalar.h"
#include "sim/exec/lanewise.h"

namespace warpsim::sim::compute {
namespace {

using isa::Instruction;

template <class T>
using Unsigned = std::make_unsigned_t<T>;

/// The type of twice the width.
template <class T>
using Wide = std::tuple_element_t<
    sizeof(T) / 4, std::conditional_t<std::is_signed_v<T>, std::tuple<s32, s64, s128>, std::tuple<u32, u64, u128>>>;

// clang-format off
template <class T> T add(T a, T b) { return to_word(a) + to_word(b); }
template <class T> T sub(T a, T b) { return to_word(a) - to_word(b); }
template <class T> T neg(T a) { return -to_word(a); }
template <class T> T abs(T a) { return a < 0 ? neg(a) : a; }
template <class T> T min(T a, T b) { return a < b ? a : b; }
template <class T> T max(T a, T b) { return a < b ? b : a; }
template <class T> T sad(T a, T b, T c) { return add(sub(max(a, b), min(a, b)), c); }
template <class T> T mul_lo(T a, T b) { return to_word(a) * to_word(b); }
template <class T> Wide<T> mul_wide(T a, T b) { return Wide<T>{a} * b; }
template <class T> T mul_hi(T a, T b) { return static_cast<T>(mul_wide(a, b) >> width<T>); }
template <class T> T mad_lo(T a, T b, T c) { return add(mul_lo(a, b), c); }
template <class T> T mad_hi(T a, T b, T c) { return add(mul_hi(a, b), c); }
template <class T> Wide<T> mad_wide(T a, T b, Wide<T> c) { return add(mul_wide(a, b), c); }
// clang-format on

s32 add_sat(s32 a, s32 b) { return clamp_to_s32(s64{a} + b); }
s32 sub_sat(s32 a, s32 b) { return clamp_to_s32(s64{a} - b); }
s32 mad_hi_sat(s32 a, s32 b, s32 c) { return add_sat(mul_hi(a, b), c); }

template <class T, unsigned Shift>
T mul24(T a, T b) {
  const auto factor = [](T value) { return extend<u64>(value, 24, std::is_signed_v<T>); };
  return static_cast<T>(factor(a) * factor(b) >> Shift);
}

template <class T, unsigned Shift>
T mad24(T a, T b, T c) {
  return add(mul24<T, Shift>(a, b), c);
}

s32 mad24_hi_sat(s32 a, s32 b, s32 c) { return add_sat(mul24<s32, 16>(a, b), c); }

/// For b other than 0. A double holds any 32-bit quotient closely enough, and vector units can divide doubles.
template <class T>
T quotient(T a, T b) {
  if constexpr (std::is_signed_v<T>) {
    const auto magnitude = static_cast<T>(quotient<Unsigned<T>>(abs(a), abs(b)));
    return (a ^ b) < 0 ? neg(magnitude) : magnitude;
  } else if constexpr (width<T> == 64) {
    return a / b;
  } else {
    // Only a divisor of 1 gives a quotient too large for the signed conversion, which alone is a vector instruction.
    const auto fitting = static_cast<s32>(static_cast<double>(a) / static_cast<double>(max<T>(b, 2)));
    return b == 1 ? a : static_cast<T>(fitting);
  }
}

template <class T>
T div(T a, T b) {
  const T zero_divisor = -static_cast<T>(b == 0);
  return quotient<T>(a, b | zero_divisor) | zero_divisor;
}

template <class T>
T rem(T a, T b) {
  return sub(a, mul_lo(div(a, b), b)) | -static_cast<T>(b == 0);
}

enum DotFlag : u32 { signed_a = 1, signed_b = 2, upper_bytes = 4 };

/// dp4a and dp2a: `Count` fields of `a` times as many bytes of `b`.
template <unsigned Count>
u32 dot(u32 a, u32 b, u32 c, Mode mode) {
  constexpr unsigned field = 32 / Count;
  b >>= (mode.bits & upper_bytes) * 4;
#pragma GCC unroll 4
  for (unsigned index = 0; index < Count; ++index) {
    c += extend(a >> index * field, field, (mode.bits & signed_a) != 0) *
         extend(b >> index * 8, 8, (mode.bits & signed_b) != 0);
  }
  return c;
}

u32 dot_mode(const Instruction& inst) {
  const auto& types = inst.mnemonic->types;
  return (isa::is_signed(types.front()) ? signed_a : 0U) | (isa::is_signed(types.back()) ? signed_b : 0U) |
         (inst.has(Modifier::hi) ? upper_bytes : 0U);
}

Binding bind_product(const Instruction& inst) {
  const isa::Type type = inst.type();
  const bool adds = inst.is(Op::mad);
  if (inst.has(Modifier::sat)) return lane_by_lane<mad_hi_sat>();
  if (inst.has(Modifier::wide)) {
    return by_width_and_sign<u16, u32>(
        type, [&]<class T>(T) { return adds ? vectorised<mad_wide<T>>() : vectorised<mul_wide<T>>(); });
  }
  if (!inst.has(Modifier::hi)) {
    return by_width<u16, u32, u64>(
        type, [&]<class T>(T) { return adds ? vectorised<mad_lo<T>>() : vectorised<mul_lo<T>>(); });
  }
  if (adds) return by_width_and_sign<u16, u32, u64>(type, []<class T>(T) { return lane_by_lane<mad_hi<T>>(); });
  if (isa::bits_of(type) == 32) return by_width_and_sign<u32>(type, []<class T>(T) { return vectorised<mul_hi<T>>(); });
  return by_width_and_sign<u16, u64>(type, []<class T>(T) { return lane_by_lane<mul_hi<T>>(); });
}

Binding bind_product24(const Instruction& inst) {
  if (inst.has(Modifier::sat)) return lane_by_lane<mad24_hi_sat>();
  return by_width_and_sign<u32>(inst.type(), [&]<class T>(T) {
    if (inst.is(Op::mul24)) return inst.has(Modifier::hi) ? lane_by_lane<mul24<T, 16>>() : lane_by_lane<mul24<T, 0>>();
    return inst.has(Modifier::hi) ? lane_by_lane<mad24<T, 16>>() : lane_by_lane<mad24<T, 0>>();
  });
}

Binding bind_division(const Instruction& inst) {
  return by_width_and_sign<u16, u32, u64>(inst.type(), [&]<class T>(T) {
    if constexpr (width<T> == 32) {
      return inst.is(Op::div) ? vectorised<div<T>>() : vectorised<rem<T>>();
    } else {
      return inst.is(Op::div) ? lane_by_lane<div<T>>() : lane_by_lane<rem<T>>();
    }
  });
}

// DPX: pairs of 16-bit integers, and `.relu`.

template <class T, T (*Operation)(T, T)>
T rectified(T a, T b) {
  return max<T>(Operation(a, b), 0);
}

template <class T, T (*Operation)(T, T)>
u32 on_halves(u32 a, u32 b) {
  return pair_of(Operation(a, b), Operation(a >> 16, b >> 16));
}

template <s32 (*Whole)(s32, s32), s16 (*Signed)(s16, s16), u16 (*Plain)(u16, u16)>
Binding bind_dpx_extreme(const Instruction& inst) {
  if (inst.type() == isa::Type::s32) return vectorised<rectified<s32, Whole>>();
  if (inst.type() == isa::Type::u16x2) return lane_by_lane<on_halves<u16, Plain>>();
  return inst.has(Modifier::relu) ? lane_by_lane<on_halves<s16, rectified<s16, Signed>>>()
                                  : lane_by_lane<on_halves<s16, Signed>>();
}

Binding bind_dpx(const Instruction& inst) {
  if (inst.is(Op::min)) return bind_dpx_extreme<min<s32>, min<s16>, min<u16>>(inst);
  if (inst.is(Op::max)) return bind_dpx_extreme<max<s32>, max<s16>, max<u16>>(inst);
  return inst.is(Op::add) ? lane_by_lane<on_halves<u16, add<u16>>>() : Binding{};
}

// Carry chains. As in the hardware, a subtraction adds the complement, so the flag is clear where it borrowed.

template <class T>
std::tuple<T, u32> add_with_carry(T a, T b, u32 carry) {
  const Wide<Unsigned<T>> sum = Wide<Unsigned<T>>{to_word(a)} + to_word(b) + carry;
  return {static_cast<T>(sum), static_cast<u32>(sum >> width<T>)};
}

template <class T>
std::tuple<T, u32> sub_with_carry(T a, T b, u32 carry) {
  return add_with_carry<T>(a, ~b, carry);
}

template <class T, T (*Multiply)(T, T)>
std::tuple<T, u32> mad_with_carry(T a, T b, T c, u32 carry) {
  return add_with_carry(Multiply(a, b), c, carry);
}

template <auto Link, u32 FirstCarry, class... Sources>
struct ChainEnds {
  using T = std::common_type_t<Sources...>;
  static std::tuple<T, u32> first(Sources... sources) { return Link(sources..., FirstCarry); }
  static T last(Sources... sources, u32 carry) { return std::get<0>(Link(sources..., carry)); }
};

template <auto Link, u32 FirstCarry, class... Sources>
Binding bind_link(const Instruction& inst) {
  using Ends = ChainEnds<Link, FirstCarry, Sources...>;
  if (!inst.reads_carry()) return lane_by_lane<Ends::first>();
  return inst.has(Modifier::cc) ? lane_by_lane<Link>() : lane_by_lane<Ends::last>();
}

Binding bind_carry_chain(const Instruction& inst) {
  if (inst.has(Modifier::hi)) {
    return by_width_and_sign<u32, u64>(
        inst.type(), [&]<class T>(T) { return bind_link<mad_with_carry<T, mul_hi<T>>, 0, T, T, T>(inst); });
  }
  return by_width<u32, u64>(inst.type(), [&]<class T>(T) {
    if (inst.is(Op::add, Op::addc)) return bind_link<add_with_carry<T>, 0, T, T>(inst);
    if (inst.is(Op::sub, Op::subc)) return bind_link<sub_with_carry<T>, 1, T, T>(inst);
    return bind_link<mad_with_carry<T, mul_lo<T>>, 0, T, T, T>(inst);
  });
}

}  // namespace

Binding bind_integer(const Instruction& inst) {
  const auto any_sign = [&](auto bind) { return by_width<u16, u32, u64>(inst.type(), bind); };
  const auto by_sign = [&](auto bind) { return by_width_and_sign<u16, u32, u64>(inst.type(), bind); };
  if (inst.has(Modifier::cc) || inst.reads_carry()) return bind_carry_chain(inst);
  if (isa::is_integer_pair(inst.type()) || inst.has(Modifier::relu)) return bind_dpx(inst);
  if (inst.is(Op::add) && inst.has(Modifier::sat)) return lane_by_lane<add_sat>();
  if (inst.is(Op::sub) && inst.has(Modifier::sat)) return lane_by_lane<sub_sat>();
  if (inst.is(Op::add)) return any_sign([]<class T>(T) { return vectorised<add<T>>(); });
  if (inst.is(Op::sub)) return any_sign([]<class T>(T) { return vectorised<sub<T>>(); });
  if (inst.is(Op::neg)) return any_sign([]<class T>(T) { return vectorised<neg<T>>(); });
  if (inst.is(Op::abs)) return any_sign([]<class T>(T) { return vectorised<abs<std::make_signed_t<T>>>(); });
  if (inst.is(Op::min)) return by_sign([]<class T>(T) { return vectorised<min<T>>(); });
  if (inst.is(Op::max)) return by_sign([]<class T>(T) { return vectorised<max<T>>(); });
  if (inst.is(Op::sad)) return by_sign([]<class T>(T) { return lane_by_lane<sad<T>>(); });
  if (inst.is(Op::mul, Op::mad)) return bind_product(inst);
  if (inst.is(Op::mul24, Op::mad24)) return bind_product24(inst);
  if (inst.is(Op::div, Op::rem)) return bind_division(inst);
  if (inst.is(Op::dp4a)) return vectorised<dot<4>>(dot_mode(inst));
  if (inst.is(Op::dp2a)) return lane_by_lane<dot<2>>(dot_mode(inst));
  return {};
}

}  // namespace warpsim::sim::compute
